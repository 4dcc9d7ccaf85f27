"""Imports, attached files, merges and saved queries, under /api/topics/<topic_id>/."""

from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import pagination, status, viewsets
from rest_framework.decorators import action
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer

from classification.topics.access import InTopic
from curation.intake import serializers
from curation.intake.attaching import attach, set_removed
from curation.intake.imports import report
from curation.intake.imports.importing import add_inputs, start_import
from curation.intake.imports.retrying import retry_import
from curation.intake.imports.sources import resume_source
from curation.intake.imports.undoing import undo_import
from curation.intake.merging import merges
from curation.intake.models import Import, Merge, SavedQuery, Status
from curation.intake.queries import run_soon, save_query
from curation.intake.views.papers import paper_in
from curation.visibility import imports_seen_by
from documents.models import PaperFile
from documents.sources.records import UnreadableFile
from documents.sources.sheets.labelling import Choices


class CuratorViewSet(InTopic, viewsets.ReadOnlyModelViewSet):
    read_role = write_role = "curator"
    refusals = (UnreadableFile, merges.CannotMerge)

    def is_in_topic(self, paper_field: str) -> Exists:
        """A join would go through the papers' own rows, which are long."""
        return Exists(self.topic.memberships.filter(paper=OuterRef(paper_field)))

    def reply(self, instance: Any, code: int = status.HTTP_200_OK) -> Response:
        instance.refresh_from_db()
        return Response(self.get_serializer(instance).data, code)


class FewAtATime(pagination.PageNumberPagination):
    page_size = 10  # each import's rows are counted


class Imports(CuratorViewSet):
    queryset = Import.objects.none()
    pagination_class = FewAtATime
    serializer_class = serializers.ImportSerializer

    def get_queryset(self) -> QuerySet[Import]:
        return imports_seen_by(self.topic, self.request.user).prefetch_related("sources").order_by("-pk")

    @extend_schema(request=serializers.NewImportSerializer, responses={201: serializers.ImportSerializer})
    def create(self, request: Request, **_: Any) -> Response:
        """Add identifiers and files of any kind. Ask for the import again until it is `finished`."""
        this_import = start_import(self.topic, request.user.pk, **self.validated(serializers.NewImportSerializer))
        return self.reply(this_import, status.HTTP_201_CREATED)

    @extend_schema(request=serializers.FilesSerializer, responses={204: None})
    @action(detail=True, methods=["post"])
    def files(self, request: Request, **_: Any) -> Response:
        """Add more files to an import."""
        this_import, given = self.get_object(), self.validated(serializers.FilesSerializer)
        if this_import.undone_at:
            raise ValidationError("This import has been undone. Start another.")
        add_inputs(this_import, this_import.others_open_to(request.user), "", **given)
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(
        parameters=[OpenApiParameter("status", enum=Status.values)], responses=serializers.RowSerializer(many=True)
    )
    @action(detail=True)
    def rows(self, request: Request, **_: Any) -> Response:
        """What became of each thing that the import was given."""
        page = self.paginate_queryset(report.rows_of(self.get_object(), request.query_params.get("status", "")))
        return self.get_paginated_response(serializers.RowSerializer(page, many=True).data)

    @extend_schema(request=serializers.ColumnsSerializer)
    @action(detail=True, methods=["post"])
    def columns(self, request: Request, **_: Any) -> Response:
        """Name the label column of a sheet that is waiting for it, and say what its labels mean."""
        this_import, given = self.get_object(), self.validated(serializers.ColumnsSerializer)
        source, sheet = get_object_or_404(this_import.sources, pk=given.pop("source")), given.pop("sheet")
        resume_source(source, {sheet: Choices(**given)})
        return self.reply(this_import)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def retry(self, request: Request, **_: Any) -> Response:
        retry_import(this_import := self.get_object())
        return self.reply(this_import)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def undo(self, request: Request, **_: Any) -> Response:
        undo_import(this_import := self.get_object(), request.user)
        return self.reply(this_import)


class Files(CuratorViewSet):
    queryset = PaperFile.objects.none()
    serializer_class = serializers.AttachedFileSerializer

    def get_queryset(self) -> QuerySet[PaperFile]:
        return PaperFile.objects.filter(self.is_in_topic("paper")).order_by("-pk")

    @extend_schema(request=serializers.AttachmentSerializer, responses={201: serializers.AttachedFileSerializer})
    def create(self, request: Request, **_: Any) -> Response:
        """Attach a PDF or a supplement to a paper."""
        given = self.validated(serializers.AttachmentSerializer)
        file = attach(paper_in(self.topic, given["paper"]), given["file"].name, given["file"], given["supplement"])
        return self.reply(file, status.HTTP_201_CREATED)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def remove(self, request: Request, **_: Any) -> Response:
        set_removed(file := self.get_object(), True, request.user)
        return self.reply(file)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def restore(self, request: Request, **_: Any) -> Response:
        set_removed(file := self.get_object(), False, request.user)
        return self.reply(file)


class Merges(CuratorViewSet):
    queryset = Merge.objects.none()
    serializer_class = serializers.MergeSerializer

    def get_queryset(self) -> QuerySet[Merge]:
        return Merge.objects.filter(self.is_in_topic("kept")).order_by("-pk")

    def create(self, request: Request, **_: Any) -> Response:
        """Make one paper of two, with the decisions of both."""
        given = self.validated(serializers.MergeSerializer)
        kept, absorbed = (paper_in(self.topic, given[name]) for name in ("kept_id", "absorbed_id"))
        return self.reply(merges.merge(kept.pk, absorbed.pk, request.user), status.HTTP_201_CREATED)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def undo(self, request: Request, **_: Any) -> Response:
        merges.undo_merge(step := self.get_object(), request.user)
        return self.reply(step)


class SavedQueries(InTopic, viewsets.ModelViewSet):
    read_role = "admin"
    queryset = SavedQuery.objects.none()
    serializer_class = serializers.SavedQuerySerializer

    def get_queryset(self) -> QuerySet[SavedQuery]:
        return self.topic.saved_queries.order_by("pk")

    def perform_create(self, serializer: BaseSerializer) -> None:
        self.perform_update(serializer)

    def perform_update(self, serializer: BaseSerializer) -> None:
        query = serializer.instance = serializer.instance or SavedQuery(topic=self.topic)
        also_to = serializer.validated_data.pop("also_to", None)
        for field, value in serializer.validated_data.items():
            setattr(query, field, value)
        save_query(query, also_to)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def run(self, request: Request, **_: Any) -> Response:
        run_soon(query := self.get_object())
        return Response(self.get_serializer(query).data)
