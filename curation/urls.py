from django.urls import include, path

from curation import topics
from curation.figure_browser import views as figure_browser

in_topic = [
    path("queue/", topics.edit_topic, name="ranked-list"),
    path("settings/", topics.edit_topic, name="edit-topic"),
]

urlpatterns = [
    path("", include("curation.intake.urls")),
    path("", topics.topics, name="topics"),
    path("figures/", figure_browser.figure_browser, name="figure-browser"),
    path("api/figures/", figure_browser.FigureSearch.as_view(), name="api-figures"),
    path("topics/new/", topics.new_topic, name="new-topic"),
    path("topics/<int:topic_id>/", include(in_topic)),
]
