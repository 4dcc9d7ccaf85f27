from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required, permission_required
from django.contrib.auth.forms import PasswordChangeForm
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from triage_site.accounts.forms import FirstAdminForm, InviteForm, RoleForm, TokenForm
from triage_site.accounts.links import first_admin_path, password_path
from triage_site.accounts.models import ApiToken, Role, User

# Kept in the session until the next page has shown them, so that reloading that page repeats nothing.
LINK_FOR, NEW_TOKEN = "link_for", "new_token"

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


@admins_only
@never_cache
def team(request: HttpRequest) -> HttpResponse:
    form = InviteForm(request.POST or None)
    if form.is_valid():
        return show_link(request, form.save())
    people = User.objects.prefetch_related("topics", "api_tokens").order_by("-is_active", "username")
    link_for = User.objects.filter(pk=request.session.pop(LINK_FOR, None), is_active=True).first()
    link = link_for and request.build_absolute_uri(password_path(link_for))
    context = {"people": people, "roles": Role.choices, "form": form, "link_for": link_for, "link": link}
    return render(request, "accounts/team.html", context)


def show_link(request: HttpRequest, person: User) -> HttpResponse:
    request.session[LINK_FOR] = person.pk
    return redirect("team")


@admins_only
@require_POST
def change_person(request: HttpRequest, user_id: int) -> HttpResponse:
    person = get_object_or_404(User, pk=user_id)
    if person == request.user:
        raise PermissionDenied("Another admin must change your account, so that one admin always remains.")
    match request.POST.get("action"):
        case "reset":
            person.revoke_access()
            return show_link(request, person)
        case "deactivate":
            person.is_active = False
            person.revoke_access()
            messages.success(request, f"{person} is deactivated. Their password, logins, links and tokens have ended.")
        case "reactivate" if not person.is_active:
            person.is_active = True
            person.revoke_access()
            return show_link(request, person)
        case "revoke-tokens":
            person.api_tokens.all().delete()
            messages.success(request, f"{person}'s API tokens are revoked.")
        case _ if (form := RoleForm(request.POST, instance=person)).is_valid():
            form.save()
            messages.success(request, f"{person} now has the {person.role} role.")
    return redirect("team")


@never_cache
def account(request: HttpRequest) -> HttpResponse:
    user = get_object_or_404(User, pk=request.user.pk)
    action = request.POST.get("action")
    password_form = PasswordChangeForm(user, request.POST if action == "password" else None)
    token_form = TokenForm(request.POST if action == "token" else None)
    if password_form.is_valid():
        update_session_auth_hash(request, password_form.save())
        messages.success(request, "Your password is changed.")
        return redirect("account")
    if token_form.is_valid():
        request.session[NEW_TOKEN] = ApiToken.issue(user, token_form.cleaned_data["name"])
        return redirect("account")
    secret = request.session.pop(NEW_TOKEN, None)
    context = {"password_form": password_form, "token_form": token_form, "secret": secret}
    return render(request, "accounts/account.html", context | {"tokens": user.api_tokens.order_by("pk")})


@require_POST
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    get_object_or_404(User, pk=request.user.pk).api_tokens.filter(pk=token_id).delete()
    messages.success(request, "The token is revoked.")
    return redirect("account")
