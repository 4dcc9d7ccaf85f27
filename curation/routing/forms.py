from typing import Any

from django import forms

from classification.models import Topic
from curation.routing.filters import NOBODY
from curation.routing.models import MAX_VALUE_LENGTH, Priority, Referral
from curation.visibility import assignable

PRIORITIES = [(label.lower(), label) for label in Priority.labels]


def same(names: list[str]) -> list[tuple[str, str]]:
    return [(name, name) for name in names]


class HandlingForm(forms.Form):
    """One paper's. It carries the values that it was drawn with, so that it overwrites no colleague's newer change."""

    stage = forms.ChoiceField(required=False, show_hidden_initial=True)
    assignee = forms.ChoiceField(label="Assigned to", required=False, show_hidden_initial=True)
    priority = forms.ChoiceField(choices=Priority.choices, required=False, show_hidden_initial=True)
    accession = forms.CharField(max_length=MAX_VALUE_LENGTH, required=False, show_hidden_initial=True)

    def __init__(self, data: Any, topic: Topic, row: Any) -> None:
        initial = {field: getattr(row, field) for field in self.base_fields}
        super().__init__(data, initial=initial, auto_id=f"%s-{row.paper_id}", label_suffix="")
        fields: dict[str, Any] = self.fields
        fields["stage"].choices = same(topic.stage_names)
        fields["assignee"].choices = [("", "Nobody"), *same(sorted({*assignable(topic), row.assignee} - {""}))]
        if not row.stage:
            del fields["stage"]


class HandOnForm(forms.Form):
    """Many papers'. An empty field is left as it is."""

    stage = forms.ChoiceField(label="Move to", required=False)
    assignee = forms.ChoiceField(label="Assign to", required=False)
    priority = forms.ChoiceField(choices=[("", "Unchanged"), *PRIORITIES], required=False)

    def __init__(self, data: Any, topic: Topic) -> None:
        super().__init__(data, auto_id="hand-on-%s")
        fields: dict[str, Any] = self.fields
        fields["stage"].choices = [("", "Unchanged"), *same(topic.stage_names)]
        fields["assignee"].choices = [("", "Unchanged"), *same(assignable(topic)), (NOBODY, "Nobody")]

    @property
    def wanted(self) -> dict[str, str]:
        return {field: "" if value == NOBODY else value for field, value in self.cleaned_data.items() if value}


class SendForm(forms.ModelForm):
    to = forms.IntegerField()

    class Meta:
        model = Referral
        fields = ["note"]
