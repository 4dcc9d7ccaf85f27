"""Earlier random draws were not uniform, so no cut-off is backed until its topic has been sorted."""

from django.db import migrations


def make_provisional(apps, schema_editor):
    apps.get_model("classification", "TrainedModel").objects.update(cutoff_is_provisional=True)


class Migration(migrations.Migration):
    dependencies = [("sampling", "0001_initial")]
    operations = [migrations.RunPython(make_provisional, migrations.RunPython.noop)]
