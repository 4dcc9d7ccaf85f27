"""A hold lasts minutes, so none is carried over."""

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("curation", "0004_notes_and_tags_from_sheets"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.DeleteModel("Hold"),
        migrations.CreateModel(
            name="Hold",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("until", models.DateTimeField(db_index=True)),
                ("at_head", models.BooleanField(default=False, help_text="It was the next in order, in a list without filters")),
                ("skipped", models.BooleanField(default=False, help_text="The curator saw it, and went on without deciding")),
                ("membership", models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="holds", to="classification.membership")),
                ("user", models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL)),
            ],
            options={
                "indexes": [models.Index(condition=models.Q(("skipped", True)), fields=["membership"], name="skipped_papers")],
                "constraints": [models.UniqueConstraint(fields=("membership", "user"), name="held_once")],
            },
        ),
    ]
