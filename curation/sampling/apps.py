from django.apps import AppConfig


class SamplingConfig(AppConfig):
    name = "curation.sampling"

    def ready(self) -> None:
        from curation.sampling import sorting  # noqa: F401  (connects its receivers, and declares its job)
