from django.apps import AppConfig


class RulesConfig(AppConfig):
    name = "curation.rules"

    def ready(self) -> None:
        from curation.rules import matching  # noqa: F401  (connects its receiver and declares its job)
