from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("intake", "0001_initial")]

    operations = [
        migrations.RemoveField(model_name="merge", name="decisions"),
        migrations.AddField(
            model_name="merge",
            name="copied_decisions",
            field=models.JSONField(default=list, help_text="The ids of the copies that it made"),
        ),
        migrations.AlterField(model_name="source", name="label_column", field=models.TextField(blank=True)),
    ]
