from django.db import migrations


def mark(apps, _):
    draws = apps.get_model("sampling", "Draw").objects.values("membership")
    apps.get_model("classification", "Membership").objects.filter(pk__in=draws).update(drawn=True)


class Migration(migrations.Migration):
    dependencies = [("sampling", "0002_no_backing_from_earlier_draws"), ("classification", "0011_indexes_for_counting")]
    operations = [migrations.RunPython(mark, migrations.RunPython.noop)]
