"""What the figure browser can be asked, on its page and in the API."""

from typing import Any

from django import forms
from django.core.validators import RegexValidator

from classification.models import Person, Topic
from curation.listing.filters import DECISIONS
from curation.visibility import is_blind
from documents.extraction.panel_types import FIGURE_WORD_TYPES, PLAIN_NAMES, figure_word, types_in
from documents.models import Panel
from documents.search.fields import validate_search

MAX_ID = 2**63 - 1
TYPE_CHOICES = [(name, PLAIN_NAMES[name]) for name in FIGURE_WORD_TYPES]


class TickedTypes(forms.CheckboxSelectMultiple):
    """A Figure-word, chosen by ticking its types. Links and programs give its bits instead."""

    def value_from_datadict(self, data: Any, files: Any, name: str) -> str:
        given = data.getlist(name)
        return figure_word(given) if given and set(given) <= set(FIGURE_WORD_TYPES) else "".join(given)

    def format_value(self, value: Any) -> list[str]:
        return types_in(value or "")


class FigureFilters(forms.Form):
    q = forms.CharField(
        label="Caption",
        required=False,
        max_length=500,
        validators=[validate_search],
        help_text="Words that the caption must hold; a phrase goes in double quotes",
        widget=forms.SearchInput({"placeholder": 'Shh "limb bud"'}),
    )
    own = forms.CharField(
        label="Panel's own caption",
        required=False,
        max_length=500,
        validators=[validate_search],
        help_text="Words that a panel's own part of the caption must hold; with `type`, a panel of that type",
        widget=forms.SearchInput({"placeholder": "Shh"}),
    )
    type = forms.ChoiceField(
        label="Panel type",
        required=False,
        choices=[("", "Any"), *TYPE_CHOICES],
        help_text="A type that at least one panel has",
        widget=forms.Select({"data-submits": True}),
    )
    word = forms.CharField(
        label="Figure-word",
        required=False,
        validators=[RegexValidator(r"^[01]{11}\Z", "A Figure-word is eleven digits, each 0 or 1.")],
        help_text="Eleven bits, or else once for each type: the figure holds exactly these types",
        widget=TickedTypes(choices=TYPE_CHOICES),
    )
    topic = forms.ModelChoiceField(
        Topic.objects.none(),
        required=False,
        empty_label="Any",
        help_text="The id of a topic whose team you are on",
        error_messages={"invalid_choice": "There is no such topic, or you are not on its team."},
        widget=forms.Select({"data-submits": True}),
    )
    decision = forms.ChoiceField(
        required=False,
        choices=[("", "Any"), *DECISIONS],
        help_text="Where the paper stands in that topic",
        widget=forms.Select({"data-submits": True}),
    )
    like = forms.ModelChoiceField(
        Panel.objects.select_related("figure__paper"),
        required=False,
        help_text="A panel's id: gives the figures with the panels that look most like it, the closest first",
        error_messages={"invalid_choice": "There is no such panel. Its paper may have been read again."},
        widget=forms.HiddenInput,
    )
    cursor = forms.IntegerField(
        required=False, min_value=0, max_value=MAX_ID, help_text="From the link to the next page"
    )

    def __init__(self, data: Any, user: Person) -> None:
        super().__init__(data)
        self.user = user
        self.fields["topic"].queryset = Topic.objects.open_to(user)  # type: ignore[attr-defined]

    def clean_decision(self) -> str:
        decision, topic = self.cleaned_data["decision"], self.cleaned_data.get("topic")
        if decision and not topic:
            raise forms.ValidationError("Decisions belong to a topic: choose one too.")
        if decision and topic and is_blind(topic, self.user):
            raise forms.ValidationError("This topic hides its decisions from curators, so they cannot be searched.")
        return decision
