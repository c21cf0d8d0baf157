import os
from pathlib import Path
from urllib.parse import urlsplit

import dj_database_url
import dj_email_url
from django.utils.functional import lazy

from portal import environment

# The wheel carries templates/ and static/ inside the package; in a checkout they lie beside it.
PACKAGE = Path(__file__).resolve().parent
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

DEBUG = False
# Lazy, so that commands which need no secret create no data folder.
SECRET_KEY = lazy(environment.secret_key, str)()

PUBLIC_URL = environment.public_url()
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if PUBLIC_URL:
    _public = urlsplit(PUBLIC_URL)
    ALLOWED_HOSTS.append(_public.netloc.removesuffix(f":{_public.port}"))
    CSRF_TRUSTED_ORIGINS = [f"{_public.scheme}://{_public.netloc}"]
    if _public.scheme == "https":
        SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
        SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
        SECURE_REDIRECT_EXEMPT = ["^healthz$", "^readyz$"]
        SECURE_HSTS_SECONDS, SECURE_HSTS_INCLUDE_SUBDOMAINS = 30 * 24 * 3600, True
# Putting a domain on browsers' preload list is for its owner to decide.
SILENCED_SYSTEM_CHECKS = ["security.W021"]

INSTALLED_APPS = [
    "portal.upkeep",
    "portal.api",
    "portal.telemetry",
    "portal.integrations",
    "portal.sample",
    "portal.schedules",
    "portal.redaction",
    "portal.gates",
    "portal.scripts",
    "portal.reductions",
    "portal.modes",
    "portal.webhooks",
    "portal.triage",
    "portal.calibration",
    "portal.runs",
    "portal.rubrics",
    "portal.judges",
    "portal.imports",
    "portal.datasets",
    "portal.transcripts",
    "portal.audit",
    "portal.accounts",
    "portal.work",
    "portal.ui",
    "portal.embedded",
    "allauth",
    "allauth.account",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "portal.ui.middleware.content_security_policy",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "portal.audit.recording.middleware",
]

ROOT_URLCONF = "portal.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "portal.ui.templatetags.ui",
                "django.contrib.humanize.templatetags.humanize",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "portal.accounts.access.current_project",
                "portal.accounts.access.ways_to_sign_in",
            ],
        },
    }
]
FORM_RENDERER = "portal.ui.forms.Renderer"

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
STATICFILES_FINDERS = ["django.contrib.staticfiles.finders.FileSystemFinder"]
WHITENOISE_USE_FINDERS = True

DATABASES = {
    "default": dj_database_url.parse(
        environment.database_url(), conn_max_age=600, conn_health_checks=True
    )
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL = environment.redis_url()
CACHES = {
    "default": {"BACKEND": "django.core.cache.backends.redis.RedisCache", "LOCATION": REDIS_URL}
}
RQ_QUEUES = {name: {"URL": REDIS_URL} for name in ("interactive", "bulk", "batches")}
# Each is started by the first worker, and returns the time until it is due again.
RECURRING_JOBS = [
    "portal.imports.jobs.expire_uploads",
    "portal.telemetry.jobs.import_idle_sessions",
    "portal.modes.jobs.group_failures",
    "portal.schedules.jobs.start_due_runs",
    "portal.transcripts.jobs.enforce_retention",
]
# What the interactive worker loads before a person waits for it.
WARM_UPS = ["portal.transcripts.sanitizing.load_sanitizer", "evals.scoring.warm_up"]

# Django's other handler spools to disk in the clear. Imports install one that encrypts.
FILE_UPLOAD_HANDLERS = ["django.core.files.uploadhandler.MemoryFileUploadHandler"]
DATA_UPLOAD_MAX_MEMORY_SIZE = FILE_UPLOAD_MAX_MEMORY_SIZE = 20_000_000
DATA_UPLOAD_MAX_NUMBER_FILES = 1000
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000  # The editor sends three for each turn.

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {
        "NAME": "django.contrib.auth.password_validation.MinimumLengthValidator",
        "OPTIONS": {"min_length": 10},
    },
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = ACCOUNT_LOGOUT_REDIRECT_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_ADAPTER = "portal.accounts.adapter.InvitationOnlyAdapter"
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
# Behind a proxy everyone has one address, so the strict limit is the one for each account.
ACCOUNT_RATE_LIMITS = {"login": "300/m/ip", "login_failed": "100/m/ip,5/5m/key"}
PASSWORD_RESET_TIMEOUT = 24 * 3600

SINGLE_SIGN_ON = environment.single_sign_on()
SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [SINGLE_SIGN_ON] if SINGLE_SIGN_ON else []}}
SOCIALACCOUNT_ADAPTER = "portal.accounts.adapter.SingleSignOnAdapter"
SOCIALACCOUNT_EMAIL_AUTHENTICATION = SOCIALACCOUNT_EMAIL_AUTHENTICATION_AUTO_CONNECT = True
SOCIALACCOUNT_LOGIN_ON_GET = True  # The content security policy lets no form lead elsewhere.

MAIL_URL = os.environ.get("TURNMARK_MAIL_URL", "").strip()
vars().update(dj_email_url.parse(MAIL_URL or "dummy:") | {"EMAIL_TIMEOUT": 20})
DEFAULT_FROM_EMAIL = os.environ.get("TURNMARK_MAIL_FROM") or f"turnmark@{ALLOWED_HOSTS[-1]}"

TIME_ZONE = "UTC"
USE_I18N = False

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"discreet": {"()": "portal.logs.DiscreetFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "discreet"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
    },
}
