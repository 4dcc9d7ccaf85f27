from django.apps import AppConfig


class FetchingConfig(AppConfig):
    name = "documents.fetching"
