from django.urls import reverse
from rest_framework import serializers

from classification.models import Verdict
from curation.intake.imports import report
from curation.intake.models import Import, Merge, Row, SavedQuery, Source, Status
from documents.models import PaperFile


class FilesSerializer(serializers.Serializer):
    files = serializers.ListField(child=serializers.FileField(allow_empty_file=True), default=list)
    label_column = serializers.CharField(default="", allow_blank=True, help_text="A heading, or “none”")
    preview = serializers.BooleanField(default=False, help_text="Hold label sheets until their columns are confirmed")


class NewImportSerializer(FilesSerializer):
    text = serializers.CharField(default="", allow_blank=True, help_text="PMIDs, PMCIDs, DOIs or their links")
    label = serializers.ChoiceField(Verdict.choices, default="", allow_blank=True)
    name = serializers.CharField(default="", allow_blank=True, max_length=255)


class ColumnsSerializer(serializers.Serializer):
    source = serializers.IntegerField()
    label_column = serializers.CharField()


class SourceSerializer(serializers.ModelSerializer):
    state = serializers.CharField(help_text=", ".join(Source.State.values))

    class Meta:
        model = Source
        fields = ["id", "name", "state", "label_column"]


class ImportSerializer(serializers.ModelSerializer):
    finished = serializers.SerializerMethodField()
    counts = serializers.SerializerMethodField()
    page = serializers.SerializerMethodField()
    sources = SourceSerializer(many=True)

    class Meta:
        model = Import
        fields = ["id", "name", "created_at", "undone_at", "finished", "counts", "sources", "page"]

    def get_finished(self, this_import: Import) -> bool:
        return report.is_finished(this_import)

    def get_counts(self, this_import: Import) -> dict[str, int]:
        return this_import.rows.counts()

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


class SavedQuerySerializer(serializers.ModelSerializer):
    active = serializers.BooleanField(default=True)  # left out of a form, it would count as unticked

    class Meta:
        model = SavedQuery
        read_only_fields = ["searched_until", "ran_at", "hits", "translation", "warnings", "error"]
        fields = ["id", "term", "since", "every_days", "active", *read_only_fields]
