"""Stored files, served through the record that owns them and so only after a login."""

from contextlib import suppress

from django.core.files.storage import default_storage
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from documents.models import Figure, PaperFile
from documents.storage import LostFile, load

ZOOM_DPI = 400

# A figure's images never change: reading a file again makes new figures.
kept_by_the_browser = cache_control(private=True, max_age=24 * 3600)


def stored(name: str, content_type: str, filename: str = "", as_attachment: bool = False) -> FileResponse:
    try:
        file = default_storage.open(name)
    except FileNotFoundError as error:
        raise Http404 from error
    return FileResponse(file, content_type=content_type, filename=filename, as_attachment=as_attachment)


def pictured_figure(figure_id: int) -> Figure:
    return get_object_or_404(Figure.objects.exclude(image=""), pk=figure_id)


@require_safe
@kept_by_the_browser
def figure_image(request: HttpRequest, figure_id: int) -> HttpResponseBase:
    return stored(pictured_figure(figure_id).image, "image/jpeg")


@require_safe
@kept_by_the_browser
def figure_thumbnail(request: HttpRequest, figure_id: int) -> HttpResponseBase:
    return stored(pictured_figure(figure_id).thumbnail, "image/jpeg")


@require_safe
@kept_by_the_browser
def figure_zoom(request: HttpRequest, figure_id: int) -> HttpResponseBase:
    from documents.extraction.pdf.damage import MUPDF_ERRORS
    from documents.extraction.pdf.rendering import render_region

    figure = pictured_figure(figure_id)
    if figure.file and figure.page and figure.box and not figure.spans_pages:
        with suppress(LostFile, *MUPDF_ERRORS):
            sharper = render_region(load(figure.file.content), figure.page, figure.box, ZOOM_DPI, figure.turn)
            return HttpResponse(sharper, content_type="image/jpeg")
    return stored(figure.image, "image/jpeg")


@require_safe
def paper_file(request: HttpRequest, file_id: int) -> HttpResponseBase:
    file = get_object_or_404(PaperFile, pk=file_id)
    # Anything but a PDF is a download: a browser would run the scripts in an XML file.
    if file.content.endswith(".pdf"):
        return stored(file.content, "application/pdf", file.name)
    return stored(file.content, "application/octet-stream", file.name, as_attachment=True)
