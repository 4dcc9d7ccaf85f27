"""The API of topics, their ranked papers, decisions and exports."""

from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics, status
from rest_framework.exceptions import PermissionDenied, ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from classification.models import Topic
from classification.topics.access import InTopic
from curation import serializers
from curation.intake.merging.merges import current_id
from curation.listing.export import FORMATS
from curation.listing.filters import BadFilter, PaperFilter, valid_filter
from curation.listing.ranking import rows, with_details
from curation.listing.subjects import subjects_by_paper
from curation.listing.views import download
from curation.review.actions import (
    add_note,
    decide_paper,
    locked_membership,
    set_tags,
    undo_act,
)
from curation.routing.following import catch_up
from curation.topics import update_topic
from curation.visibility import Papers, is_disputed, seen_by, visible_decisions, visible_notes, with_handling

FILTERS = [OpenApiParameter(name, description=str(one.label)) for name, one in PaperFilter.base_filters.items()]


class Topics(generics.GenericAPIView):
    serializer_class = serializers.TopicSerializer
    queryset = Topic.objects.none()

    def get_queryset(self) -> QuerySet[Topic]:
        return Topic.objects.open_to(self.request.user).select_related("model").prefetch_related("team")


class TopicList(Topics, generics.ListCreateAPIView):
    """The topics that are open to you."""

    def perform_create(self, serializer: Any) -> None:
        catch_up(serializer.save())


class TopicDetail(Topics, generics.RetrieveUpdateAPIView):
    """One topic's settings."""

    lookup_url_kwarg = "topic_id"

    def perform_update(self, serializer: Any) -> None:
        update_topic(serializer.instance, serializer.validated_data)


class TopicView(InTopic):
    write_role = "curator"
    pagination_class: Any = None
    filter_backends: Any = []

    @property
    def papers(self) -> Papers:
        return seen_by(self.topic, self.request.user)

    def row(self) -> Any:
        return get_object_or_404(
            with_details(with_handling(self.papers, self.topic, self.request.user)),
            paper=current_id(self.kwargs["paper_id"]),
        )

    def ranked_papers(self, ids: Sequence[int]) -> Any:
        page = rows(self.topic, self.request.user, ids, "prediction")
        subjects = subjects_by_paper([row.paper_id for row in page])
        for row in page:
            row.subjects = subjects.get(row.paper_id, {})
        return serializers.RankedPaperSerializer(page, many=True, context=self.get_serializer_context()).data

    def handle_exception(self, error: Exception) -> Response:
        return super().handle_exception(ValidationError(error.errors) if isinstance(error, BadFilter) else error)

    def known_filter(self) -> PaperFilter:
        chosen = valid_filter(self.request, self.topic)
        if unknown := self.request.query_params.keys() - {*chosen.filters, "page", "format"}:
            raise ValidationError(
                {name: f"There is no such filter. Use {', '.join(chosen.filters)}." for name in unknown}
            )
        return chosen


class RankedPapers(TopicView):
    """The topic's papers, best first."""

    serializer_class = serializers.RankedPaperSerializer
    pagination_class = generics.GenericAPIView.pagination_class

    @extend_schema(parameters=FILTERS, responses=serializer_class(many=True), operation_id="topics_papers_list")
    def get(self, request: Request, **_: Any) -> Response:
        ids = self.paginate_queryset(self.known_filter().ranking()) or []
        return self.get_paginated_response(self.ranked_papers(ids))


class RankedPaper(TopicView):
    """One paper's score and decision in the topic."""

    serializer_class = serializers.RankedPaperSerializer

    def get(self, request: Request, **_: Any) -> Response:
        return Response(self.ranked_papers([self.row().pk])[0])


class Decisions(TopicView, generics.ListAPIView):
    """A paper's history of decisions. A new one stands beside other people's, and replaces your own."""

    serializer_class = serializers.DecisionSerializer

    def get_queryset(self) -> Any:
        return visible_decisions(self.topic, self.row(), self.request.user)

    @extend_schema(request=serializers.NewDecisionSerializer, responses={201: serializers.DecidedSerializer})
    def post(self, request: Request, paper_id: int, **_: Any) -> Response:
        wanted = self.validated(serializers.NewDecisionSerializer)
        if wanted["settles"] and not request.user.has_perm("role.admin"):
            raise PermissionDenied("Only an admin can settle a paper.")
        batch = decide_paper(self.topic, paper_id, request.user, **wanted).batch
        row = self.row()
        disputed = is_disputed(self.topic, request.user, row)
        return Response({"batch": batch, "decision": row.verdict, "disputed": disputed}, status.HTTP_201_CREATED)


class Undo(TopicView):
    """Take back a batch of your own decisions."""

    serializer_class = serializers.UndoSerializer

    def post(self, request: Request, **_: Any) -> Response:
        return Response({"undone": undo_act(self.topic, request.user, **self.validated(self.serializer_class))})


class Notes(TopicView, generics.ListCreateAPIView):
    """The team's notes on a paper."""

    serializer_class = serializers.NoteSerializer

    def get_queryset(self) -> Any:
        return visible_notes(self.topic, self.row(), self.request.user)

    def perform_create(self, serializer: Any) -> None:
        with locked_membership(self.topic, self.kwargs["paper_id"]) as membership:
            serializer.instance = add_note(membership, self.request.user, serializer.validated_data["text"])


class Tags(TopicView):
    """Replace a paper's tags."""

    serializer_class = serializers.TagsSerializer

    def put(self, request: Request, paper_id: int, **_: Any) -> Response:
        names = self.validated(self.serializer_class)["tags"]
        with locked_membership(self.topic, paper_id) as membership:
            set_tags(membership, names)
        return Response({"tags": [tag.name for tag in membership.tags.all()]})


class Export(TopicView):
    """The ranked papers as a file."""

    @extend_schema(
        parameters=[OpenApiParameter("file_format", enum=list(FORMATS), location="path"), *FILTERS],
        responses={(200, "*/*"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, file_format: str, **_: Any) -> HttpResponseBase:
        return download(self.topic, self.known_filter().qs, request.user, file_format)

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        return super().perform_content_negotiation(request, force=True)  # the address names the format
