from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

urlpatterns = [
    path("", include("triage_site.accounts.urls")),
    path("", include("triage_site.system.urls")),
    path("", include("curation.urls")),
    path("", include("classification.urls")),
    path("", include("documents.urls")),
    path("api/", SpectacularSwaggerSplitView.as_view(template_name="api.html"), name="api"),
    path("api/schema/", SpectacularAPIView.as_view(), name="schema"),
]
