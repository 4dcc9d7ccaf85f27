from django.apps import AppConfig


class RoutingConfig(AppConfig):
    name = "curation.routing"

    def ready(self) -> None:
        from curation.routing import changes  # noqa: F401  (connects its receivers)
