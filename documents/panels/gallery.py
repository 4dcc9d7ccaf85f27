"""A figure's card by itself, from which a page redraws a corrected panel."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from documents.models import Figure


@require_safe
def figure_card(request: HttpRequest, figure_id: int) -> HttpResponse:
    return render(request, "documents/figure.html", {"figure": get_object_or_404(Figure, pk=figure_id)})
