"""One-time links. An admin passes them on, so the site needs no mail server."""

from django.contrib.auth.tokens import default_token_generator
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.utils.http import urlsafe_base64_encode

from triage_site.accounts.models import Role, User


def first_admin_path() -> str | None:
    """It stops working as soon as there is an admin."""
    if User.objects.filter(role=Role.ADMIN, is_active=True).exists():
        return None
    return reverse("first-admin", args=[salted_hmac("first admin", "", algorithm="sha256").hexdigest()[:32]])


def password_path(user: User) -> str:
    """It stops working once the password has changed."""
    uid = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("set-password", args=[uid, default_token_generator.make_token(user)])
