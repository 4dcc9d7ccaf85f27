from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("classification", "0005_more_folds")]

    operations = [
        migrations.RemoveIndex("prediction", "the_ranking"),
        migrations.RenameField("prediction", "place", "sort_key"),
        migrations.AlterField(
            "prediction", "sort_key", models.BigIntegerField(help_text="The order of the queue: see sort_key_for")
        ),
        migrations.AddIndex(
            "prediction", models.Index(fields=["topic", "sort_key", "membership", "score"], name="the_ranking")
        ),
    ]
