from django.urls import path

from documents import media

urlpatterns = [
    path("figures/<int:figure_id>/image.jpg", media.figure_image, name="figure-image"),
    path("figures/<int:figure_id>/thumbnail.jpg", media.figure_thumbnail, name="figure-thumbnail"),
    path("figures/<int:figure_id>/zoom.jpg", media.figure_zoom, name="figure-zoom"),
    path("files/<int:file_id>/", media.paper_file, name="paper-file"),
]
