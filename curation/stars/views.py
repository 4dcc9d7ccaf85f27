"""Stars in the API, their list on a paper's card, and the download of their crops."""

from typing import Any

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.text import slugify
from django.views.decorators.http import require_safe
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from classification.models import Person, Topic
from classification.topics.access import topic_view
from curation.api import FILTERS, TopicView
from curation.intake.merging.merges import current_id
from curation.listing.filters import valid_filter
from curation.review.views import row_for
from curation.stars.crops import TooManyStars, starred_crops
from curation.stars.starring import NoSuchTarget, add_star, figures_of, placed_stars, remove_star
from curation.visibility import Papers
from documents.api import AnyAccepted


class StarSerializer(serializers.Serializer):
    id = serializers.IntegerField(source="star.pk")
    name = serializers.CharField(source="star.name", help_text="Like Figure 2B")
    figure = serializers.IntegerField(source="target.figure.pk", allow_null=True, help_text="Null if it is gone")
    panel = serializers.IntegerField(source="target.panel.pk", allow_null=True)
    user = serializers.CharField(source="star.user")
    created_at = serializers.DateTimeField(source="star.created_at")


class NewStarSerializer(serializers.Serializer):
    figure = serializers.IntegerField(required=False, help_text="The id of one of the paper's figures")
    panel = serializers.IntegerField(required=False, help_text="Or else of a panel")

    def validate(self, given: dict[str, int]) -> dict[str, int]:
        if len(given) != 1:
            raise serializers.ValidationError("Give either a figure or a panel.")
        return given


class Stars(TopicView):
    """The figures and panels that are starred as a paper's evidence. Starring one twice changes nothing."""

    serializer_class = StarSerializer
    refusals = (NoSuchTarget,)

    @extend_schema(responses=StarSerializer(many=True))
    def get(self, request: Request, **_: Any) -> Response:
        row = self.row()
        return Response(
            StarSerializer(placed_stars(self.topic, row, request.user, figures_of(row.paper_id)), many=True).data
        )

    @extend_schema(request=NewStarSerializer, responses={201: StarSerializer})
    def post(self, request: Request, paper_id: int, **_: Any) -> Response:
        placed = add_star(self.topic, paper_id, request.user, **self.validated(NewStarSerializer))
        return Response(StarSerializer(placed).data, status.HTTP_201_CREATED)


class OneStar(TopicView):
    """Take back a star of your own."""

    serializer_class = StarSerializer

    def delete(self, request: Request, paper_id: int, star_id: int, **_: Any) -> Response:
        remove_star(self.topic, paper_id, request.user, star_id)
        return Response(status=status.HTTP_204_NO_CONTENT)


class Crops(TopicView):
    """A zip of the papers' starred figures and panels, with their captions, citations and licences."""

    content_negotiation_class = AnyAccepted
    refusals = (TooManyStars,)

    @extend_schema(parameters=FILTERS, responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request, **_: Any) -> HttpResponseBase:
        return _download(self.topic, self.known_filter().qs, request.user)


@topic_view("viewer")
@require_safe
def crops(request: HttpRequest, topic: Topic, paper_id: int | None = None) -> HttpResponseBase:
    papers = valid_filter(request, topic).qs
    try:
        return _download(topic, papers.filter(paper=current_id(paper_id)) if paper_id else papers, request.user)
    except TooManyStars as error:
        messages.error(request, str(error))
        return redirect(reverse("ranked-list", args=[topic.pk], query=request.GET))


def _download(topic: Topic, papers: Papers, user: Person) -> FileResponse:
    name = f"{slugify(topic.name) or 'papers'}-starred.zip"
    return FileResponse(starred_crops(topic, papers, user), as_attachment=True, filename=name)


@topic_view("viewer")
@require_safe
def star_list(request: HttpRequest, topic: Topic, paper_id: int) -> HttpResponse:
    row = row_for(request, topic, paper_id=current_id(paper_id))
    stars = placed_stars(topic, row, request.user, figures_of(row.paper_id))
    context = {"topic": topic, "row": row, "stars": stars, "may_decide": topic.may_be_curated_by(request.user)}
    return render(request, "curation/stars.html", context)
