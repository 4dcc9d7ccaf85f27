"""Settings come from the environment; docs/settings.md lists them."""

import logging
import os
import secrets
from datetime import timedelta
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import dj_database_url
from filelock import FileLock

env = os.environ.get
PACKAGE = Path(__file__).resolve().parent
SOURCE = PACKAGE.parent
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else SOURCE  # a wheel carries them inside this package
HOME = Path(env("FIGTRIAGE_HOME") or "~/.figtriage").expanduser().resolve()
HOME.mkdir(mode=0o700, parents=True, exist_ok=True)


def stored_secret() -> str:
    path = HOME / "secret_key"
    with FileLock(HOME / "secret_key.lock"):
        path.touch(mode=0o600)
        if not path.read_text():
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()


def whole_number(name: str, default: int) -> int:
    value = env(name) or str(default)
    if not value.isdecimal():
        raise SystemExit(f"{name} must be a whole number, not {value}")
    return int(value)


SECRET_KEY = env("FIGTRIAGE_SECRET_KEY") or stored_secret()

# With a public address we are a server behind a TLS proxy; without one, a program on someone's own machine.
PUBLIC_URL = env("FIGTRIAGE_PUBLIC_URL", "").rstrip("/")
ALLOWED_HOSTS = ["127.0.0.1", "localhost"]
if PUBLIC_URL:
    public = urlsplit(PUBLIC_URL)
    if public.scheme not in ("http", "https") or not public.hostname or public.path:
        raise SystemExit(f"FIGTRIAGE_PUBLIC_URL must look like https://triage.example.org, not {PUBLIC_URL}")
    ALLOWED_HOSTS.append(public.hostname)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
BEHIND_A_PROXY = PUBLIC_URL.startswith("https:")
if BEHIND_A_PROXY:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    SECURE_REDIRECT_EXEMPT = ["^health/$"]  # probes come from inside, without TLS
# A browser shares cookies among all the ports of a host, so Django's usual names would clash with other programs'.
SESSION_COOKIE_NAME, CSRF_COOKIE_NAME = "figtriage_session", "figtriage_csrf"

INSTALLED_APPS = [
    "triage_site",
    "triage_site.accounts",
    "curation",
    "curation.intake",
    "curation.routing",
    "curation.rules",
    "curation.sampling",
    "classification",
    "documents",
    "documents.fetching",
    "documents.identity",
    "jobs",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "django_filters",
    "django_htmx",
    "drf_spectacular",
    "rest_framework",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "triage_site.middleware.LimitsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "triage_site.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "triage_site.context.navigation",
            ],
            "builtins": [
                "django.templatetags.static",
                "django.contrib.humanize.templatetags.humanize",
                "documents.templatetags.shares",
            ],
        },
    }
]
TIME_ZONE = env("FIGTRIAGE_TIME_ZONE") or "UTC"
try:
    ZoneInfo(TIME_ZONE)
except (LookupError, ValueError, OSError):
    raise SystemExit(f"FIGTRIAGE_TIME_ZONE must look like Europe/London, not {TIME_ZONE}") from None
WORD_VECTORS = env("FIGTRIAGE_WORD_VECTORS", "")
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

DATABASES: dict[str, Any]
if database_url := env("DATABASE_URL"):
    if not database_url.startswith("postgres"):
        raise SystemExit("DATABASE_URL must start with postgresql://. Leave it unset to use SQLite.")
    DATABASES = {"default": dj_database_url.parse(database_url, conn_max_age=300, conn_health_checks=True)}
    DATABASES["default"]["OPTIONS"] = {"connect_timeout": 10, **DATABASES["default"].get("OPTIONS", {})}
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": HOME / "figtriage.sqlite3",
            "CONN_MAX_AGE": 300,
            # A transaction that upgrades from reading to writing fails at once, whatever the timeout.
            "OPTIONS": {
                "transaction_mode": "IMMEDIATE",
                "timeout": 60,
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA cache_size=-65536",
            },
            # Threads and child processes cannot share a database in memory.
            "TEST": {"NAME": HOME / "test.sqlite3"},
        }
    }

JOBS_CELERY_APP = "triage_site.celery.app"
WORKER_IDLE_SECONDS = whole_number("FIGTRIAGE_WORKER_IDLE_SECONDS", 180)
REDIS_URL = env("REDIS_URL", "")
CELERY_BROKER_URL = REDIS_URL or f"sqlite:///{HOME / 'broker.sqlite3'}"
CELERY_BROKER_TRANSPORT = None if REDIS_URL else "jobs.transport:Transport"
# Sending gives up at once, so that a broker that is away does not hold up a curator's request.
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any] = {"max_retries": 0} | (
    {"socket_connect_timeout": 2, "socket_timeout": 5} if REDIS_URL else {"connect_args": {"timeout": 30}}
)

SERVICE_URLS = {
    name: env(f"FIGTRIAGE_{name}_URL") or default
    for name, default in {
        "EUTILS": "https://eutils.ncbi.nlm.nih.gov/entrez/eutils/",
        "IDCONV": "https://pmc.ncbi.nlm.nih.gov/tools/idconv/api/v1/articles/",
        "PMC": "https://pmc-oa-opendata.s3.amazonaws.com/",
        "EUROPEPMC": "https://www.ebi.ac.uk/europepmc/webservices/rest/",
        "PUBTATOR": "https://www.ncbi.nlm.nih.gov/research/pubtator3-api/",
    }.items()
}
NCBI_API_KEY = env("FIGTRIAGE_NCBI_API_KEY", "")
CONTACT_EMAIL = env("FIGTRIAGE_CONTACT_EMAIL", "")
DATA_UPLOAD_MAX_NUMBER_FILES = 500  # each is held open; pages send one a request

MEDIA_ROOT = HOME / "files"
STORAGES: dict[str, Any] = {
    "default": {"BACKEND": "documents.storage.AtomicFileStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if bucket := env("FIGTRIAGE_S3_BUCKET"):
    from botocore.config import Config

    STORAGES["default"] = {
        "BACKEND": "storages.backends.s3.S3Storage",
        "OPTIONS": {
            "bucket_name": bucket,
            "endpoint_url": env("FIGTRIAGE_S3_URL") or None,
            "max_memory_size": 2**25,
            # Stores other than Amazon's refuse the checksums that boto3 sends by default.
            "client_config": Config(
                request_checksum_calculation="when_required", response_checksum_validation="when_required"
            ),
        },
    }
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static", ("plotly", Path(find_spec("plotly").origin).parent / "package_data")]  # type: ignore[union-attr, arg-type]
WHITENOISE_USE_FINDERS = True

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=15)
# Not by address alone: a whole institute may have one.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_USERNAME_CALLABLE = "triage_site.accounts.throttling.throttled_name"
AXES_CLIENT_IP_CALLABLE = "triage_site.accounts.throttling.throttled_address"
AXES_LOCKOUT_TEMPLATE = "system/locked_out.html"
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = AXES_VERBOSE = False
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "topics"
PASSWORD_RESET_TIMEOUT = 7 * 24 * 3600
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "style-src": ["'self'", "'unsafe-inline'"],  # plotly writes its own style elements
        "img-src": ["'self'", "data:", "blob:"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "triage_site.accounts.api.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["triage_site.accounts.api.RolePermission"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_PAGINATION_CLASS": "rest_framework.pagination.PageNumberPagination",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "PAGE_SIZE": 50,
    "UNICODE_JSON": False,  # an error may quote half a surrogate pair, which UTF-8 cannot hold
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Figtriage API",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_PERMISSIONS": ["triage_site.accounts.api.RolePermission"],
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_NAME_OVERRIDES": {
        "PanelTypeEnum": "documents.extraction.panel_types.PANEL_TYPES",
        "VerdictEnum": "classification.models.Verdict",
    },
}

LOG_LEVEL = (env("FIGTRIAGE_LOG_LEVEL") or "WARNING").upper()
if LOG_LEVEL not in logging.getLevelNamesMapping():
    raise SystemExit(f"FIGTRIAGE_LOG_LEVEL must be DEBUG, INFO, WARNING or ERROR, not {LOG_LEVEL}")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"format": "%(asctime)s %(levelname)s %(name)s[%(process)d] %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["stderr"], "level": LOG_LEVEL},
    "loggers": {"celery": {"level": "WARNING"}},  # its messages say only that a worker was woken
}
