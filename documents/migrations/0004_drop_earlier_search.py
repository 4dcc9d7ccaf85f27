from django.db import migrations


def drop_earlier_search(apps, editor):
    """0.2.0 made these after each migration. documents.search.indexing now makes its own."""
    for table in ("documents_paper", "documents_figure"):
        if editor.connection.vendor == "sqlite":
            for event in ("insert", "delete", "update"):
                editor.execute(f"DROP TRIGGER IF EXISTS {table}_search_{event}")
            editor.execute(f"DROP TABLE IF EXISTS {table}_search")
        else:
            editor.execute(f"ALTER TABLE {table} DROP COLUMN IF EXISTS words")


class Migration(migrations.Migration):
    dependencies = [("documents", "0003_panel_model_trial")]
    operations = [migrations.RunPython(drop_earlier_search, migrations.RunPython.noop)]
