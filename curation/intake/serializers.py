from typing import Any

from django.db.models import QuerySet
from django.urls import reverse
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from classification.models import Topic, Verdict
from curation.intake.imports import report
from curation.intake.models import Import, Merge, QueryRun, Row, SavedQuery, Source, Status
from curation.intake.queries import latest_runs
from curation.visibility import other_topics
from documents.models import PaperFile
from documents.sources.dates import DATE_ORDERS
from documents.sources.labels import DECISIONS
from documents.sources.reading import EVERY_SHEET
from documents.sources.records import tidy
from documents.sources.sheets.labelling import meanings_from


class OtherTopic(serializers.PrimaryKeyRelatedField):
    queryset = Topic.objects.none()

    def get_queryset(self) -> QuerySet[Topic]:
        return other_topics(self.context["view"].topic, self.context["request"].user)


def _labels(decision: str) -> serializers.ListField:
    help_text = f"The labels that mean {decision}. If any meaning is given, all other labels are undecided"
    return serializers.ListField(child=serializers.CharField(), default=list, help_text=help_text)


class ChoicesSerializer(serializers.Serializer):
    label_column = serializers.CharField(default="", allow_blank=True, help_text="A heading, or “none”")
    relevant, irrelevant, maybe = map(_labels, DECISIONS)
    labels_as_stages = serializers.BooleanField(default=False, help_text="Keep a relevant paper's label as its stage")
    date_order = serializers.ChoiceField(
        DATE_ORDERS, default="", allow_blank=True, help_text="For dates such as 1/2/24"
    )

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        try:
            meanings = meanings_from(**{decision: given.pop(decision) for decision in DECISIONS})
        except ValueError as error:
            raise serializers.ValidationError(str(error)) from error
        return given | {"meanings": meanings, "label_column": tidy(given["label_column"])}


class FilesSerializer(ChoicesSerializer):
    files = serializers.ListField(child=serializers.FileField(allow_empty_file=True), default=list)
    preview = serializers.BooleanField(default=False, help_text="Hold label sheets until their columns are confirmed")


class NewImportSerializer(FilesSerializer):
    text = serializers.CharField(default="", allow_blank=True, help_text="PMIDs, PMCIDs, DOIs or their links")
    label = serializers.ChoiceField(Verdict.choices, default="", allow_blank=True)
    name = serializers.CharField(default="", allow_blank=True, max_length=255)
    also_to = OtherTopic(many=True, required=False, help_text="Other topics. Each gets an import of its own")


class ColumnsSerializer(ChoicesSerializer):
    source = serializers.IntegerField()
    sheet = serializers.CharField(default=EVERY_SHEET, allow_blank=True, help_text="Of a workbook; by default all")


class SourceSerializer(serializers.ModelSerializer):
    state = serializers.CharField(help_text=", ".join(Source.State.values))

    class Meta:
        model = Source
        fields = ["id", "name", "state", "label_column", "remarks", "preview"]


class ImportSerializer(serializers.ModelSerializer):
    finished = serializers.SerializerMethodField()
    still_to_come = serializers.SerializerMethodField(help_text="Says if records or figures will follow later")
    counts = serializers.SerializerMethodField()
    page = serializers.SerializerMethodField()
    sources = SourceSerializer(many=True)
    others = serializers.SerializerMethodField(help_text="The imports of the same input into other topics")

    class Meta:
        model = Import
        fields = [
            "id",
            "name",
            "created_at",
            "undone_at",
            "finished",
            "still_to_come",
            "counts",
            "sources",
            "page",
            "others",
        ]

    def get_finished(self, this_import: Import) -> bool:
        return report.is_finished(this_import)

    def get_still_to_come(self, this_import: Import) -> str:
        return report.still_to_come(this_import)

    def get_counts(self, this_import: Import) -> dict[str, int]:
        return this_import.rows.counts()

    def get_others(self, this_import: Import) -> list[dict[str, int]]:
        others = report.others_seen_by(this_import, self.context["request"].user)
        return [{"id": other.pk, "topic": other.topic_id} for other in others]

    def get_page(self, this_import: Import) -> str:
        return reverse("intake:import", args=[this_import.topic_id, this_import.pk])


class RowSerializer(serializers.ModelSerializer):
    status = serializers.ChoiceField(Status.choices)
    reason = serializers.CharField()

    class Meta:
        model = Row
        fields = ["place", "paper", "status", "reason", "note"]


class AttachmentSerializer(serializers.Serializer):
    paper = serializers.IntegerField()
    file = serializers.FileField()
    supplement = serializers.BooleanField(default=False)


class AttachedFileSerializer(serializers.ModelSerializer):
    state = serializers.CharField(help_text=", ".join(PaperFile.State.values))

    class Meta:
        model = PaperFile
        fields = ["id", "paper", "kind", "name", "state", "problems", "added_at", "removed_at"]


class MergeSerializer(serializers.ModelSerializer):
    kept = serializers.IntegerField(source="kept_id")
    absorbed = serializers.IntegerField(source="absorbed_id")

    class Meta:
        model = Merge
        fields = ["id", "kept", "absorbed", "created_at", "undone_at"]
        read_only_fields = ["created_at", "undone_at"]


class QueryRunSerializer(serializers.ModelSerializer):
    class Meta:
        model = QueryRun
        fields = ["ran_at", "hits", "new_hits", "in_import"]


class SavedQuerySerializer(serializers.ModelSerializer):
    runs = serializers.SerializerMethodField(help_text="The latest first")
    active = serializers.BooleanField(default=True)  # left out of a form, it would count as unticked
    also_to = OtherTopic(many=True, required=False, help_text="Other topics that its papers go to")

    class Meta:
        model = SavedQuery
        read_only_fields = ["searched_until", "ran_at", "hits", "translation", "warnings", "error", "runs"]
        fields = ["id", "term", "since", "every_days", "active", "also_to", *read_only_fields]

    @extend_schema_field(QueryRunSerializer(many=True))
    def get_runs(self, query: SavedQuery) -> Any:
        return QueryRunSerializer(latest_runs(query), many=True).data
