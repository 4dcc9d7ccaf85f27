from django.urls import include, path

from curation import topics

in_topic = [
    path("queue/", topics.edit_topic, name="ranked-list"),
    path("settings/", topics.edit_topic, name="edit-topic"),
]

urlpatterns = [
    path("", topics.topics, name="topics"),
    path("topics/new/", topics.new_topic, name="new-topic"),
    path("topics/<int:topic_id>/", include(in_topic)),
]
