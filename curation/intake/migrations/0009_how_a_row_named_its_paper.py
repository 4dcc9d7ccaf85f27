from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("intake", "0008_runs_of_a_query")]

    operations = [
        migrations.AddField(
            model_name="row",
            name="key",
            field=models.TextField(
                blank=True, db_default="", help_text="How its record named the paper, for undoing a merge"
            ),
        ),
    ]
