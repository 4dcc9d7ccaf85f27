from django.urls import path

from triage_site.system import views

urlpatterns = [
    path("health/", views.health, name="health"),
    path("system/", views.system, name="system"),
    path("system/jobs/", views.change_jobs, name="change-jobs"),
    path("system/lookups/", views.retry_lookups, name="retry-lookups"),
]
