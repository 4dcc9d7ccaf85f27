import hashlib
import secrets

from django.contrib.auth.models import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models, transaction
from django.db.models.functions import Lower
from django.utils import timezone


class Role(models.TextChoices):
    """Each may do all that those before it may."""

    VIEWER = "viewer"
    CURATOR = "curator"
    ADMIN = "admin"


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username__iexact=username)


class User(AbstractBaseUser):
    username = models.CharField(max_length=150, unique=True, validators=[UnicodeUsernameValidator()])
    role = models.CharField(max_length=10, choices=Role, default=Role.CURATOR)
    is_active = models.BooleanField(default=True)

    USERNAME_FIELD = "username"
    objects = UserManager()

    class Meta:
        ordering = [Lower("username")]
        constraints = [
            models.UniqueConstraint(
                Lower("username"), name="one_user_a_name", violation_error_message="Someone has this username."
            )
        ]

    def has_perm(self, perm: str, obj: object = None) -> bool:
        """The only permissions are "role.<name>", which lets the other apps ask without importing this one."""
        granted = Role.values[: Role.values.index(self.role) + 1]
        return self.is_active and perm in [f"role.{role}" for role in granted]

    def has_perms(self, perms: list[str], obj: object = None) -> bool:
        return all(map(self.has_perm, perms))

    @transaction.atomic
    def revoke_access(self) -> None:
        """For good. Logins and links are signed with the password's hash, so they end with it."""
        self.set_unusable_password()
        self.save()
        self.api_tokens.all().delete()


class ApiToken(models.Model):
    """Only a digest is kept, so that a copy of the database opens no door."""

    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    @staticmethod
    def digest_of(secret: str) -> str:
        return hashlib.sha256(secret.encode()).hexdigest()

    @classmethod
    def issue(cls, user: User, name: str) -> str:
        secret = secrets.token_urlsafe(32)
        cls.objects.create(user=user, name=name, digest=cls.digest_of(secret))
        return secret
