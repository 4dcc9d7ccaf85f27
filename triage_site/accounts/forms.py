from typing import Any

from django import forms
from django.contrib.auth.forms import BaseUserCreationForm

from classification.models import Topic
from triage_site.accounts.models import User

USERNAME_HELP = {"username": "A name without spaces, or an e-mail address."}


class FirstAdminForm(BaseUserCreationForm):
    class Meta:
        model = User
        fields = ["username"]
        help_texts = USERNAME_HELP


class InviteForm(forms.ModelForm):
    topics = forms.ModelMultipleChoiceField(
        Topic.objects.filter(archived=False), required=False, widget=forms.CheckboxSelectMultiple
    )

    class Meta:
        model = User
        fields = ["username", "role"]
        help_texts = USERNAME_HELP

    def save(self, commit: bool = True) -> Any:
        self.instance.set_unusable_password()
        user = super().save()
        user.topics.set(self.cleaned_data["topics"])
        return user


class RoleForm(forms.ModelForm):
    class Meta:
        model = User
        fields = ["role"]


class TokenForm(forms.Form):
    name = forms.CharField(label="What it is for", max_length=100)
