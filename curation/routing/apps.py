from django.apps import AppConfig


class RoutingConfig(AppConfig):
    name = "curation.routing"
