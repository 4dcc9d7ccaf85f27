from django.urls import include, path

from curation.sampling import api, views

pages = [
    path("set-aside/", views.set_aside, name="set-aside"),
    path("review/left/", views.left_to_read, name="left-to-read"),
]

api_routes = [
    path("next/", api.Next.as_view(), name="api-next"),
    path("progress/", api.ProgressView.as_view(), name="api-progress"),
    path("set-aside/", api.SetAside.as_view(), name="api-set-aside"),
    path("recall/", api.Recall.as_view(), name="api-recall"),
]

urlpatterns = [
    path("topics/<int:topic_id>/", include(pages)),
    path("api/topics/<int:topic_id>/", include(api_routes)),
]
