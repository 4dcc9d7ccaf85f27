from rest_framework import serializers

from curation.routing.models import Change, Referral


class CursorSerializer(serializers.Serializer):
    after = serializers.IntegerField(default=0, min_value=0, help_text="The last reply's cursor; 0 is the beginning")


class StandingSerializer(serializers.Serializer):
    decision = serializers.CharField(source="verdict", help_text="relevant, irrelevant, maybe or empty")
    disputed = serializers.BooleanField(source="in_dispute", help_text="It is a maybe because curators disagree")
    stage = serializers.CharField(help_text="Empty unless it is relevant")
    assignee = serializers.CharField()
    priority = serializers.CharField(help_text="high, low or empty")
    accession = serializers.CharField()
    starred = serializers.ListField(child=serializers.CharField(), help_text="Figures and panels, like Figure 2B")
    retracted = serializers.BooleanField()
    pmid = serializers.CharField(allow_null=True)
    pmcid = serializers.CharField(allow_null=True)
    doi = serializers.CharField(allow_null=True)
    title = serializers.CharField()


class ChangeSerializer(serializers.Serializer):
    cursor = serializers.IntegerField(source="position")
    kind = serializers.CharField(help_text=", ".join(Change.Kind.values))
    topic = serializers.IntegerField()
    paper = serializers.IntegerField()
    value = serializers.CharField(
        help_text="The verdict made or undone, the new value, what was starred, or the id that a merge kept"
    )
    before = serializers.CharField(help_text="The value that it replaced, or the id that a merge absorbed")
    user = serializers.CharField(source="by", allow_null=True)
    imported = serializers.BooleanField()
    created_at = serializers.DateTimeField()
    now = StandingSerializer(allow_null=True, help_text="Where the paper stands today; null if it has left the topic")


class FeedSerializer(serializers.Serializer):
    changes = ChangeSerializer(many=True)
    cursor = serializers.IntegerField()
    more = serializers.BooleanField(help_text="Ask again at once")


class HistorySerializer(serializers.ModelSerializer):
    user = serializers.CharField(allow_null=True)

    class Meta:
        model = Change
        fields = ["kind", "value", "before", "user", "imported", "created_at"]


class HandlingSerializer(serializers.Serializer):
    stage = serializers.CharField(required=False, help_text="One of the topic's; empty unless the paper is relevant")
    assignee = serializers.CharField(required=False, allow_blank=True, help_text="A username, or empty")
    priority = serializers.CharField(required=False, allow_blank=True, help_text="high, low or empty")
    accession = serializers.CharField(required=False, allow_blank=True, help_text="Your database's own")
    history = HistorySerializer(many=True, read_only=True)


class ReferralSerializer(serializers.ModelSerializer):
    to = serializers.IntegerField(write_only=True, help_text="A topic of yours, or one that takes referrals")
    user = serializers.CharField(read_only=True)

    class Meta:
        model = Referral
        fields = ["to", "user", "note", "created_at"]
        read_only_fields = ["created_at"]
