from django.urls import include, path
from rest_framework.routers import SimpleRouter

from classification import api
from classification.views import models, reports

pages = [
    path("", models.models, name="models"),
    path("pin/", models.pin, {"pinned": True}, name="pin-model"),
    path("unpin/", models.pin, {"pinned": False}, name="unpin-model"),
    path("roll-back/", models.roll_back, name="roll-back-model"),
    path("papers.csv", models.training_papers, name="current-training-papers"),
    path("<int:model_id>/", models.model, name="model"),
    path("<int:model_id>/papers.csv", models.training_papers, name="training-papers"),
    path("<int:model_id>/promote/", models.promote, name="promote-model"),
    path("<int:model_id>/delete/", models.delete, name="delete-model"),
    path("reports/", reports.reports, name="reports"),
    path("reports/<int:report_id>/", reports.report, name="report"),
    path("reports/<int:report_id>/delete/", reports.delete, name="delete-report"),
    path("reports/<int:report_id>/<slug:section>/", reports.report, name="report-section"),
    path("reports/<int:report_id>/<slug:name>.csv", reports.table, name="report-table"),
]

router = SimpleRouter(use_regex_path=False)
router.register("models", api.Models, "api-models")
router.register("reports", api.Reports, "api-reports")

urlpatterns = [
    path("topics/<int:topic_id>/models/", include(pages)),
    path("api/topics/<int:topic_id>/", include(router.urls)),
    path("api/methods/", api.Methods.as_view(), name="api-methods"),
]
