from django.apps import AppConfig


class IntakeConfig(AppConfig):
    name = "curation.intake"

    def ready(self) -> None:
        from curation.intake.merging import merges  # noqa: F401  (connects its receiver)
        from curation.routing import following  # noqa: F401  (and so does this)
