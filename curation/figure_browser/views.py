"""The figure browser's page and its API list."""

from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from curation.figure_browser.filters import FigureFilters
from curation.figure_browser.finding import Found, find
from curation.figure_browser.marking import marked
from documents.api import FigureSerializer
from documents.models import Figure, Panel


@require_safe
def figure_browser(request: HttpRequest) -> HttpResponse:
    filters = FigureFilters(request.GET, request.user)
    context: dict[str, Any] = {"filters": filters, "is_filtered": filters.has_changed()}
    if not filters.is_valid():
        return render(request, "curation/figure_browser.html", context, status=400)
    found = find(filters.cleaned_data)
    context |= {
        "found": found,
        "asked": filters.cleaned_data,
        "sought_panels": found.sought_panels,
        "results": [(figure, closest_panel(figure, found)) for figure in found.figures],
        "mark_caption": partial(marked, searches=[filters.cleaned_data[name] for name in ("q", "own")]),
    }
    return render(request, "curation/figure_browser.html", context)


def closest_panel(figure: Figure, found: Found) -> Panel | None:
    return next((panel for panel in figure.panels.all() if panel.pk in found.sought_panels), None)


class FoundSerializer(serializers.Serializer):
    next = serializers.URLField(allow_null=True)
    sought_panels = serializers.ListField(
        child=serializers.IntegerField(),
        help_text="The panels with the type and own caption asked for, or each figure's closest",
    )
    results = FigureSerializer(many=True)


class FigureSearch(APIView):
    @extend_schema(
        operation_id="figures_list",
        parameters=[
            OpenApiParameter(name, description=str(field.help_text))
            for name, field in FigureFilters.base_fields.items()
        ],
        responses=FoundSerializer,
    )
    def get(self, request: Request) -> Response:
        """Search all figures. The newest come first."""
        filters = FigureFilters(request.query_params, request.user)
        if not filters.is_valid():
            return Response(filters.errors, status=400)
        found = find(filters.cleaned_data)
        following = found.next_cursor and replace_query_param(request.build_absolute_uri(), "cursor", found.next_cursor)
        page = {"next": following, "sought_panels": sorted(found.sought_panels), "results": found.figures}
        return Response(FoundSerializer(page, context={"request": request}).data)
