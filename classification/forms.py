"""Choosing what to train, and what to report on."""

from itertools import product
from typing import Any

from django import forms

from classification.lifecycle.recipe import OFFERED_OPTIONS, Recipe, offered_options
from classification.methods.catalog import DEFAULT_METHOD, HALF_AND_HALF, METHODS, PAST_TO_RECENT
from classification.models import Report

UNUSED_FIELDS = {HALF_AND_HALF: ["folds"], PAST_TO_RECENT: ["folds", "rounds"]}
METHOD_CHOICES = [(name, method.title) for name, method in METHODS.items()]


class RecipeFields(forms.Form):
    """A field for each option of any method. A method ignores those that it does not take."""

    several = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for option in OFFERED_OPTIONS:
            shared: dict[str, Any] = {"label": option.title, "required": False, "initial": option.default}
            choices = [(choice, choice) for choice in option.choices]
            if not choices:
                self.fields[option.name] = forms.BooleanField(**shared)
            elif self.several:
                widget = forms.CheckboxSelectMultiple
                self.fields[option.name] = forms.MultipleChoiceField(choices=choices, widget=widget, **shared)
            else:
                self.fields[option.name] = forms.ChoiceField(choices=choices, **shared)

    def method_choices(self) -> list[tuple[Any, Any, bool]]:
        """Each method with its input, and whether it has options."""
        inputs = zip(METHODS.values(), self["method"], strict=True)
        return [(method, choice, bool(offered_options(method.name))) for method, choice in inputs]

    def option_fields(self) -> list[forms.BoundField]:
        return [self[option.name] for option in OFFERED_OPTIONS]

    def recipes_for(self, method: str) -> list[Recipe]:
        """One for each combination of the chosen options."""
        chosen = {option.name: self.cleaned_data[option.name] or option.default for option in offered_options(method)}
        combinations = product(*(value if isinstance(value, list) else [value] for value in chosen.values()))
        return [Recipe.of(method, dict(zip(chosen, values, strict=True))) for values in combinations]


class TrainingForm(RecipeFields):
    method = forms.ChoiceField(choices=METHOD_CHOICES, initial=DEFAULT_METHOD, widget=forms.RadioSelect)

    def recipe(self) -> Recipe:
        return self.recipes_for(self.cleaned_data["method"])[0]


class ReportForm(RecipeFields, forms.ModelForm):
    several = True

    method = forms.MultipleChoiceField(
        choices=METHOD_CHOICES,
        initial=[DEFAULT_METHOD],
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Choose at least one method."},
    )
    percent_relevant = forms.FloatField(
        label="Relevant papers, in % of all that you see",
        help_text="For expected precision. If empty, it is taken from your decisions and the audit.",
        required=False,
        min_value=0.01,
        max_value=99,
    )

    class Meta:
        model = Report
        fields = ["protocol", "folds", "rounds"]

    def clean(self) -> None:
        """The page hides the fields that the protocol has no use for, so what they hold cannot be a fault."""
        for name in UNUSED_FIELDS.get(self.cleaned_data.get("protocol", ""), []):
            self.errors.pop(name, None)
            self.cleaned_data[name] = self.fields[name].initial

    def recipes(self) -> list[Recipe]:
        return [recipe for method in self.cleaned_data["method"] for recipe in self.recipes_for(method)]

    def settings(self) -> dict[str, Any]:
        percent = self.cleaned_data["percent_relevant"]
        return {name: self.cleaned_data[name] for name in self.Meta.fields} | {"prevalence": percent and percent / 100}
