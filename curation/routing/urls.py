from django.urls import path

from curation.routing import api

urlpatterns = [
    path("api/changes/", api.Changes.as_view(), name="api-changes"),
]
