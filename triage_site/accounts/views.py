from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required, permission_required
from django.contrib.auth.forms import PasswordChangeForm
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.crypto import constant_time_compare
from django.views.decorators.http import require_POST

from triage_site.accounts.forms import FirstAdminForm, InviteForm, RoleForm, TokenForm
from triage_site.accounts.links import first_admin_path, password_path
from triage_site.accounts.models import ApiToken, Role, User

admins_only = permission_required("role.admin", raise_exception=True)


@login_not_required
def first_admin(request: HttpRequest, token: str) -> HttpResponse:
    if not constant_time_compare(request.path, first_admin_path() or ""):
        raise PermissionDenied("This link has been used or is not the one that the server printed. Log in instead.")
    form = FirstAdminForm(request.POST or None, instance=User(role=Role.ADMIN))
    if form.is_valid():
        login(request, form.save(), backend="django.contrib.auth.backends.ModelBackend")
        return redirect("topics")
    return render(request, "accounts/first_admin.html", {"form": form})


def team_page(request: HttpRequest, form: InviteForm, link_for: User | None = None) -> HttpResponse:
    people = User.objects.prefetch_related("topics").order_by("-is_active", "username")
    link = link_for and request.build_absolute_uri(password_path(link_for))
    context = {"people": people, "roles": Role.choices, "form": form, "link_for": link_for, "link": link}
    return render(request, "accounts/team.html", context)


@admins_only
def team(request: HttpRequest) -> HttpResponse:
    form = InviteForm(request.POST or None)
    return team_page(request, InviteForm(), link_for=form.save()) if form.is_valid() else team_page(request, form)


@admins_only
@require_POST
def change_person(request: HttpRequest, user_id: int) -> HttpResponse:
    person = get_object_or_404(User, pk=user_id)
    if person == request.user:
        raise PermissionDenied("Another admin must change your account, so that one admin always remains.")
    match request.POST.get("action"):
        case "reset":
            person.set_unusable_password()
            person.save()
            return team_page(request, InviteForm(), link_for=person)
        case "deactivate" | "reactivate" as action:
            person.is_active = action == "reactivate"
            person.save()
            messages.success(request, f"{person} is {action}d.")
        case _ if (form := RoleForm(request.POST, instance=person)).is_valid():
            form.save()
            messages.success(request, f"{person} now has the {person.role} role.")
    return redirect("team")


def account(request: HttpRequest) -> HttpResponse:
    user = get_object_or_404(User, pk=request.user.pk)
    action = request.POST.get("action")
    password_form = PasswordChangeForm(user, request.POST if action == "password" else None)
    token_form, secret = TokenForm(request.POST if action == "token" else None), None
    if password_form.is_valid():
        update_session_auth_hash(request, password_form.save())
        messages.success(request, "Your password is changed.")
        return redirect("account")
    if token_form.is_valid():
        token_form, secret = TokenForm(), ApiToken.issue(user, token_form.cleaned_data["name"])
    context = {"password_form": password_form, "token_form": token_form, "secret": secret}
    return render(request, "accounts/account.html", context | {"tokens": user.api_tokens.order_by("pk")})


@require_POST
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    get_object_or_404(User, pk=request.user.pk).api_tokens.filter(pk=token_id).delete()
    messages.success(request, "The token is revoked.")
    return redirect("account")
