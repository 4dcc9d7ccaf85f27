from django.apps import AppConfig


class FetchingConfig(AppConfig):
    name = "documents.fetching"

    def ready(self) -> None:
        from documents.fetching import tasks  # noqa: F401  (connects its receiver)
