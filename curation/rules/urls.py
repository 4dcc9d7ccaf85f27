from django.urls import include, path
from rest_framework.routers import SimpleRouter

from curation.rules import views

api = SimpleRouter(use_regex_path=False)
api.register("rules", views.Rules, "api-rules")

urlpatterns = [
    path("topics/<int:topic_id>/rules/", views.rules, name="rules"),
    path("topics/<int:topic_id>/rules/<int:rule_id>/", views.rules, name="edit-rule"),
    path("topics/<int:topic_id>/rules/<int:rule_id>/delete/", views.delete, name="delete-rule"),
    path("api/topics/<int:topic_id>/", include(api.urls)),
]
