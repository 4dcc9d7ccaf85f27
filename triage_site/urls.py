from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView

from triage_site.api_reference import api_reference

urlpatterns = [
    path("", include("triage_site.accounts.urls")),
    path("", include("triage_site.system.urls")),
    path("", include("curation.urls")),
    path("", include("classification.urls")),
    path("", include("documents.urls")),
    path("api/", api_reference, name="api"),
    path("api/schema/", SpectacularAPIView.as_view(), name="schema"),
]

handler400 = "triage_site.middleware.bad_request"
