"""Who is calling the API, and what their role allows."""

from typing import Any

from rest_framework import authentication, permissions
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from triage_site.accounts.models import ApiToken, User


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        token = ApiToken.objects.filter(digest=ApiToken.digest_of(key), user__is_active=True).first()
        if not token:
            raise AuthenticationFailed("This token is unknown or has been revoked.")
        return token.user, token


class RolePermission(permissions.BasePermission):
    """Viewers read and admins write, unless a view names another `read_role` or `write_role`."""

    def has_permission(self, request: Request, view: Any) -> bool:
        if request.method in permissions.SAFE_METHODS:
            role = getattr(view, "read_role", "viewer")
        else:
            role = getattr(view, "write_role", "admin")
        self.message = f"This needs the {role} role."
        return request.user.is_authenticated and request.user.has_perm(f"role.{role}")
