from django.urls import include, path

from curation.routing import api, bulk, day, numbers_page, views

in_topic = [
    path("queue/hand-on/", bulk.hand_on, name="hand-on"),
    path("queue/tag/", bulk.tag, name="bulk-tag"),
    path("papers/<int:paper_id>/curation/", views.curation, name="paper-curation"),
    path("papers/<int:paper_id>/send/", views.send_paper, name="send-paper"),
]

api_of_paper = [
    path("curation/", api.Curation.as_view(), name="api-curation"),
    path("referrals/", api.Referrals.as_view(), name="api-referrals"),
]

urlpatterns = [
    path("", day.home, name="topics"),
    path("numbers/", numbers_page.numbers, name="numbers"),
    path("search/", views.search, name="search"),
    path("topics/<int:topic_id>/", include(in_topic)),
    path("api/changes/", api.Changes.as_view(), name="api-changes"),
    path("api/topics/<int:topic_id>/papers/<int:paper_id>/", include(api_of_paper)),
]
