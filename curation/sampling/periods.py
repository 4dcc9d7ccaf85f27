"""The dates of arrival that an estimate is asked for."""

from datetime import datetime, time
from typing import Any

from django import forms

from curation.routing.filters import moment


class PeriodForm(forms.Form):
    added_from = forms.DateField(label="Arrived from", required=False, widget=forms.DateInput({"type": "date"}))
    added_to = forms.DateField(label="Arrived to", required=False, widget=forms.DateInput({"type": "date"}))

    def clean(self) -> dict[str, Any]:
        if self.start and self.end and self.end < self.start:
            self.add_error("added_to", "The period ends before it starts.")
        return self.cleaned_data

    @property
    def start(self) -> datetime | None:
        return moment(day, time.min) if (day := self.cleaned_data.get("added_from")) else None

    @property
    def end(self) -> datetime | None:
        return moment(day, time.max) if (day := self.cleaned_data.get("added_to")) else None
