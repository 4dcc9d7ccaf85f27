"""A preview now has a part for each sheet. One that is waiting asks for its column, and then what is still open."""

from django.db import migrations


def to_sheets(apps, schema_editor):
    for source in apps.get_model("intake", "Source").objects.filter(preview__has_key="columns"):
        candidates = source.preview["candidates"]
        for candidate in candidates:
            candidate |= {"is_chosen": len(candidates) == 1, "words": [], "other_words": 0}
        sheet = source.preview | {"name": "", "ambiguous_date": ""}
        source.preview = {"row_count": sheet["row_count"], "sheets": [sheet]}
        source.save(update_fields=["preview"])


def to_first_sheet(apps, schema_editor):
    for source in apps.get_model("intake", "Source").objects.filter(preview__has_key="sheets"):
        source.preview = source.preview["sheets"][0]
        source.save(update_fields=["preview"])


class Migration(migrations.Migration):
    dependencies = [("intake", "0004_choices_of_a_sheet")]
    operations = [migrations.RunPython(to_sheets, to_first_sheet)]
