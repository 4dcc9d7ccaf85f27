from django.apps import AppConfig
from django.db.models.signals import post_migrate


class DocumentsConfig(AppConfig):
    name = "documents"

    def ready(self) -> None:
        from documents.search.indexing import create_indexes

        post_migrate.connect(create_indexes, sender=self)
