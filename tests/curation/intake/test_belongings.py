import pytest

from classification.models import Membership
from curation.intake.merging.belongings import BELONGINGS
from documents.models import Paper


@pytest.mark.parametrize("owner", [Paper, Membership])
def test_a_merge_knows_what_to_do_with_everything_that_hangs_on_a_paper(owner):
    relations = (one for one in owner._meta.get_fields(include_hidden=True) if one.auto_created and not one.concrete)
    existing = {f"{one.related_model._meta.label}.{one.field.name}" for one in relations}
    declared = {one.relation for one in BELONGINGS.values() if one.field.related_model is owner}
    assert existing == declared, "Add it to curation/intake/merging/belongings.py."
