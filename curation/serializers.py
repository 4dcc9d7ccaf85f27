from typing import Any

from rest_framework import serializers

from classification.models import Decision, Membership, Topic, Verdict
from curation.models import Note, Tag
from curation.routing.following import check_following
from curation.routing.stages import checked_reasons, checked_stages
from curation.topics import unused_name
from curation.visibility import cutoff_seen_by
from documents.subjects import SUBJECTS


class TopicSerializer(serializers.ModelSerializer):
    cutoff = serializers.SerializerMethodField()

    class Meta:
        model = Topic
        fields = [
            "id",
            "name",
            "description",
            "team",
            "target_recall",
            "highlight_words",
            "follows",
            "follows_accepted",
            "stages",
            "rejection_reasons",
            "takes_referrals",
            "blind",
            "is_collection",
            "sets_aside_by_itself",
            "archived",
            "cutoff",
        ]

    def get_cutoff(self, topic: Topic) -> float | None:
        return cutoff_seen_by(topic, self.context["request"].user)

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        now = {name: getattr(self.instance, name, None) for name in ("follows", "follows_accepted")}
        wanted = {name: given.get(name, value) for name, value in now.items()}
        if wanted != now:
            check_following(self.instance, wanted["follows"], bool(wanted["follows_accepted"]))
        return given

    def validate_name(self, name: str) -> str:
        return unused_name(name, self.instance)

    def validate_stages(self, typed: str) -> str:
        return checked_stages(typed, self.instance)

    def validate_rejection_reasons(self, typed: str) -> str:
        return checked_reasons(typed)


def _subject(name: str) -> serializers.ListField:
    return serializers.ListField(source=f"subjects.{name}", child=serializers.CharField(), default=list)


class RankedPaperSerializer(serializers.ModelSerializer):
    id = serializers.IntegerField(source="paper_id", help_text="The paper's id, the same in every topic")
    score = serializers.FloatField(allow_null=True, help_text="Only an order until both kinds of paper are decided")
    model = serializers.IntegerField(source="prediction.model_id", allow_null=True, help_text="What gave the score")
    decision = serializers.CharField(source="verdict", help_text="relevant, irrelevant, maybe or empty")
    pmid = serializers.CharField(source="paper.pmid", allow_null=True)
    pmcid = serializers.CharField(source="paper.pmcid", allow_null=True)
    doi = serializers.CharField(source="paper.doi", allow_null=True)
    title = serializers.CharField(source="paper.title")
    journal = serializers.CharField(source="paper.journal")
    year = serializers.IntegerField(source="paper.year", allow_null=True)
    figures = serializers.IntegerField(source="paper.figure_count")
    figure_words = serializers.ListField(source="paper.figure_words", child=serializers.CharField())
    state = serializers.CharField(source="paper.state")
    problem = serializers.CharField(source="paper.problem")
    tags = serializers.ListField(source="tags.all", child=serializers.CharField())
    disputed = serializers.BooleanField(source="in_dispute", help_text="It is a maybe because curators disagree")
    stage = serializers.CharField(help_text="Empty unless it is relevant")
    assignee = serializers.CharField()
    priority = serializers.CharField(help_text="high, low or empty")
    accession = serializers.CharField()
    starred = serializers.ListField(child=serializers.CharField(), help_text="Figures and panels, like Figure 2B")
    species = _subject("species")
    genes = _subject("genes")
    mesh = _subject("mesh")
    keywords = _subject("keywords")
    publication_types = _subject("publication_types")

    class Meta:
        model = Membership
        fields = [
            *("id", "score", "model", "decision", "pmid", "pmcid", "doi", "title", "journal", "year"),
            *("figures", "figure_words", "state", "problem", "tags", "added_at"),
            *("disputed", "stage", "assignee", "priority", "accession", "starred"),
            *SUBJECTS,
        ]


class DecisionSerializer(serializers.ModelSerializer):
    user = serializers.CharField(read_only=True, allow_null=True)

    class Meta:
        model = Decision
        fields = ["id", "user", "verdict", "reason", "origin", "settles", "undoes", "batch", "created_at"]


class NewDecisionSerializer(serializers.Serializer):
    verdict = serializers.ChoiceField(Verdict.choices)
    settles = serializers.BooleanField(default=False, help_text="For admins: overrule all earlier decisions")
    batch = serializers.UUIDField(default=None, help_text="A new UUID of your own makes it safe to send this twice")
    reason = serializers.CharField(default="", allow_blank=True, max_length=150, help_text="Why it is irrelevant")

    def validate(self, wanted: dict[str, Any]) -> dict[str, Any]:
        if wanted["reason"] and wanted["verdict"] != Verdict.IRRELEVANT:
            raise serializers.ValidationError({"reason": "Only a rejection has a reason."})
        return wanted


class DecidedSerializer(serializers.Serializer):
    batch = serializers.UUIDField(help_text="Undoes this decision")
    decision = serializers.CharField(help_text="Where the paper now stands")
    disputed = serializers.BooleanField(help_text="Someone else has decided the opposite")


class UndoSerializer(serializers.Serializer):
    batch = serializers.UUIDField(write_only=True)
    undone = serializers.IntegerField(read_only=True)


class NoteSerializer(serializers.ModelSerializer):
    user = serializers.CharField(read_only=True, allow_null=True)

    class Meta:
        model = Note
        fields = ["id", "user", "text", "created_at"]
        read_only_fields = ["created_at"]


class TagsSerializer(serializers.Serializer):
    tags = serializers.ListField(child=serializers.RegexField(r"^[^,;]+$"), max_length=100)

    def validate_tags(self, typed: list[str]) -> list[str]:
        return [Tag.name_for(name) for name in typed]
