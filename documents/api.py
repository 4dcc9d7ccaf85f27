"""Papers with their figures and panels, to read; and panels' types, to correct."""

from typing import Any

from django.db.models import Prefetch
from django.http import HttpResponseBase
from django.urls import reverse
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import generics, negotiation, pagination, serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from documents import media
from documents.extraction.panel_types import PANEL_TYPES
from documents.models import Figure, Panel, Paper
from documents.panels import corrections
from documents.search.fields import SearchFilters
from documents.subjects import SUBJECTS, genes_of, species_of


class PanelSerializer(serializers.ModelSerializer):
    box = serializers.ListField(child=serializers.IntegerField(), help_text="x0, y0, x1, y1 in the image's pixels")
    type = serializers.ChoiceField(PANEL_TYPES, help_text="The correction, or else the prediction")
    predicted_type = serializers.ChoiceField(PANEL_TYPES)

    class Meta:
        model = Panel
        fields = ["id", "box", "type", "predicted_type", "confidence", "typed_by", "corrected_at", "letter", "caption"]


class FigureSerializer(serializers.ModelSerializer):
    box = serializers.ListField(child=serializers.FloatField(), allow_null=True, help_text="On its page, in points")
    image = serializers.SerializerMethodField()
    panels = PanelSerializer(many=True)

    class Meta:
        model = Figure
        fields = ["id", "paper", "label", "caption", "page", "box", "image", "width", "height", "figure_word", "panels"]

    def get_image(self, figure: Figure) -> str | None:
        path = reverse("api-figure-image", args=[figure.pk])
        return self.context["request"].build_absolute_uri(path) if figure.image else None


class PaperSerializer(serializers.ModelSerializer):
    figure_words = serializers.ListField(child=serializers.CharField())
    panel_counts = serializers.DictField(child=serializers.IntegerField())
    species = serializers.SerializerMethodField()
    genes = serializers.SerializerMethodField()
    mesh = serializers.ListField(child=serializers.CharField())
    keywords = serializers.ListField(child=serializers.CharField())
    publication_types = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = Paper
        fields = [
            *("id", "pmid", "pmcid", "doi", "title", "authors", "journal", "year", "abstract"),
            *("is_retracted", "is_erratum", "is_review", "state", "problem"),
            *("has_pdf", "figure_count", "figure_words", "panel_counts"),
            *SUBJECTS,
        ]

    def get_species(self, paper: Paper) -> list[str]:
        return species_of(paper)

    def get_genes(self, paper: Paper) -> list[str]:
        return genes_of(paper)


class SectionSerializer(serializers.Serializer):
    heading = serializers.CharField(help_text="After those of its parents, as in Methods > Mice")
    text = serializers.CharField(help_text="One paragraph a line")
    page = serializers.IntegerField(allow_null=True)


class PaperWithFiguresSerializer(PaperSerializer):
    figures = FigureSerializer(many=True, source="shown_figures")
    sections = SectionSerializer(many=True)

    class Meta(PaperSerializer.Meta):
        fields = [*PaperSerializer.Meta.fields, "figures", "sections"]


class CorrectionSerializer(serializers.Serializer):
    type = serializers.ChoiceField(PANEL_TYPES)


class NewestFirst(pagination.CursorPagination):
    ordering = "-id"

    def decode_cursor(self, request: Request) -> Any:
        cursor = super().decode_cursor(request)
        if cursor and cursor.position is not None and not str(cursor.position).isdecimal():
            raise NotFound(self.invalid_cursor_message)
        return cursor


class AnyAccepted(negotiation.DefaultContentNegotiation):
    """For a view that answers with a file, and uses a renderer only for its errors."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> Any:
        return renderers[0], renderers[0].media_type


class PaperFilter(SearchFilters):
    pmcid = filters.CharFilter(method=lambda papers, _, pmcid: papers.filter(pmcid=pmcid.upper()))
    doi = filters.CharFilter(method=lambda papers, _, doi: papers.filter(doi=doi.lower()))

    class Meta:
        model = Paper
        fields = ["pmid", "state"]


class PaperList(generics.ListAPIView):
    """Every stored paper, newest first."""

    queryset = Paper.objects.defer("captions")
    serializer_class = PaperSerializer
    pagination_class = NewestFirst
    filterset_class = PaperFilter


class PaperDetail(generics.RetrieveAPIView):
    """A paper with its figures and their panels."""

    queryset = Paper.objects.prefetch_related(Prefetch("figures", Figure.objects.as_shown(), to_attr="shown_figures"))
    serializer_class = PaperWithFiguresSerializer


class FigureDetail(generics.RetrieveAPIView):
    """A figure with its panels."""

    queryset = Figure.objects.all()
    serializer_class = FigureSerializer


class FigureImage(APIView):
    content_negotiation_class = AnyAccepted

    @extend_schema(responses={(200, "image/jpeg"): bytes})
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """The image that the panels' boxes refer to."""
        return media.figure_image(request, pk)


class Correction(APIView):
    write_role = "curator"

    @extend_schema(request=CorrectionSerializer, responses=FigureSerializer)
    def put(self, request: Request, pk: int) -> Response:
        """Correct a panel's type. Answers with its figure."""
        correction = CorrectionSerializer(data=request.data)
        correction.is_valid(raise_exception=True)
        return self.answer(corrections.correct(pk, correction.validated_data["type"], request.user))

    @extend_schema(responses={200: FigureSerializer})
    def delete(self, request: Request, pk: int) -> Response:
        """Take a correction back, so that the panel has the model's type again. Answers with its figure."""
        return self.answer(corrections.undo_correction(pk))

    def answer(self, figure: Figure) -> Response:
        return Response(FigureSerializer(figure, context={"request": self.request}).data)

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, Figure.DoesNotExist):
            exc = NotFound("There is no such panel. If its paper was read again, reload the page.")
        return super().handle_exception(exc)
