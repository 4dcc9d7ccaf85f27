from django.urls import path

from documents import api, media
from documents.panels import gallery
from documents.panels import views as panel_models

urlpatterns = [
    path("figures/<int:figure_id>/image.jpg", media.figure_image, name="figure-image"),
    path("figures/<int:figure_id>/thumbnail.jpg", media.figure_thumbnail, name="figure-thumbnail"),
    path("figures/<int:figure_id>/zoom.jpg", media.figure_zoom, name="figure-zoom"),
    path("files/<int:file_id>/", media.paper_file, name="paper-file"),
    path("figures/<int:figure_id>/card/", gallery.figure_card, name="figure-card"),
    path("panel-models/", panel_models.panel_models, name="panel-models"),
    path("panel-models/shipped/promote/", panel_models.promote, name="promote-shipped-panel-model"),
    path("panel-models/<int:model_id>/", panel_models.panel_model, name="panel-model"),
    path("panel-models/<int:model_id>/promote/", panel_models.promote, name="promote-panel-model"),
    path("panel-models/<int:model_id>/try/", panel_models.try_again, name="try-panel-model"),
    path("panel-models/<int:model_id>/stop/", panel_models.stop_training, name="stop-panel-training"),
    path("api/papers/", api.PaperList.as_view(), name="api-papers"),
    path("api/papers/<int:pk>/", api.PaperDetail.as_view(), name="api-paper"),
    path("api/figures/<int:pk>/", api.FigureDetail.as_view(), name="api-figure"),
    path("api/figures/<int:pk>/image/", api.FigureImage.as_view(), name="api-figure-image"),
    path("api/panels/<int:pk>/correction/", api.Correction.as_view(), name="api-panel-correction"),
]
