from django.apps import AppConfig


class ClassificationConfig(AppConfig):
    name = "classification"

    def ready(self) -> None:
        import classification.receivers  # noqa: F401
