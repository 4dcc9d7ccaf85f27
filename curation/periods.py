"""Periods that people give as two days, both of which belong to them."""

from datetime import date, datetime, time, timedelta
from typing import Any

from django import forms
from django.utils import timezone

DAY_PICKER = forms.DateInput({"type": "date"})


def start_of(day: date) -> datetime:
    return _moment(day, time.min)


def end_of(day: date) -> datetime:
    return _moment(day, time.max)


def _moment(day: date, time_of_day: time) -> datetime:
    """The calendar's first and last days may not exist in UTC."""
    bounded = min(max(day, date.min + timedelta(days=1)), date.max - timedelta(days=1))
    return timezone.make_aware(datetime.combine(bounded, time_of_day))


class PeriodForm(forms.Form):
    """A subclass has two fields: the first day and the last."""

    def clean(self) -> dict[str, Any]:
        start, end = self.bounds
        if start and end and end < start:
            self.add_error(list(self.fields)[-1], "The period ends before it starts.")
        return self.cleaned_data

    @property
    def bounds(self) -> tuple[datetime | None, datetime | None]:
        first, last = map(self.cleaned_data.get, self.fields)
        return start_of(first) if first else None, end_of(last) if last else None


class ArrivalsForm(PeriodForm):
    """The dates of arrival that an estimate of recall is asked for."""

    added_from = forms.DateField(label="Arrived from", required=False, widget=DAY_PICKER)
    added_to = forms.DateField(label="Arrived to", required=False, widget=DAY_PICKER)
