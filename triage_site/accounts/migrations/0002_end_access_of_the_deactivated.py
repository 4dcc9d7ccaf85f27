"""Deactivating only suspended a person's password, links and tokens."""

from django.contrib.auth.hashers import make_password
from django.db import migrations


def end_access(apps, schema_editor):
    for user in apps.get_model("accounts", "User").objects.filter(is_active=False):
        user.password = make_password(None)
        user.save(update_fields=["password"])
        user.api_tokens.all().delete()


class Migration(migrations.Migration):
    dependencies = [("accounts", "0001_initial")]
    operations = [migrations.RunPython(end_access, migrations.RunPython.noop)]
