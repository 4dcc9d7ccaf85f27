from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("intake", "0001_initial")]

    operations = [
        migrations.RemoveIndex("row", "intake_row_batch_i_acc616_idx"),
        migrations.RemoveIndex("row", "intake_row_paper_i_125830_idx"),
        migrations.RemoveIndex("row", "rows_with_a_problem"),
        migrations.RenameField("import", "decisions", "batch"),
        migrations.RenameField("source", "batch", "in_import"),
        migrations.RenameField("row", "batch", "in_import"),
        migrations.AddIndex("row", models.Index(fields=["in_import", "is_new"], name="rows_by_newness")),
        migrations.AddIndex("row", models.Index(fields=["paper", "in_import"], name="rows_by_paper")),
        migrations.AddIndex(
            "row", models.Index(fields=["in_import"], condition=models.Q(problem__gt=""), name="rows_with_a_problem")
        ),
    ]
