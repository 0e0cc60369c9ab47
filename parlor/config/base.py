"""Settings that touch no file and no database. Commands such as `settle` run on these alone."""

import os
import secrets
from datetime import timedelta
from pathlib import Path
from typing import Any

from parlor.config.api import REST_FRAMEWORK as REST_FRAMEWORK
from parlor.config.api import SPECTACULAR_SETTINGS as SPECTACULAR_SETTINGS
from parlor.config.data_folder import data_folder

DATA_DIR = data_folder()
PACKAGE_DIR = Path(__file__).resolve().parents[1]
# The wheel carries the templates inside the package; a checkout has them beside it.
TEMPLATE_DIR = PACKAGE_DIR / "templates"
if not TEMPLATE_DIR.is_dir():
    TEMPLATE_DIR = PACKAGE_DIR.parent / "templates"

DEBUG = False
SECRET_KEY = secrets.token_urlsafe(50)
DATABASES: dict[str, dict[str, Any]] = {}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
ROOT_URLCONF = "parlor.urls"
WSGI_APPLICATION = "parlor.wsgi.application"

INSTALLED_APPS = [
    "parlor",
    "tables",
    "ledger",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "django_htmx",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]

MIDDLEWARE = [
    "parlor.outside.gate.outside_gate",
    "parlor.network.gate.network_gate",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "parlor.web.middleware.protective_headers",
    "parlor.web.middleware.choose_language",
    "parlor.web.middleware.limit_request_size",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "parlor.accounts.sessions.renew_session",
    "django.middleware.common.CommonMiddleware",
    # Before the CSRF check, which would read the uploads of a request that is then turned away.
    "parlor.outside.guard.OutsideGuard",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "parlor.kiosk.tablets.KeepTabletsToTheKiosk",
    "parlor.office.checklist.middleware.GuardPractice",
    "axes.middleware.AxesMiddleware",
]

TEMPLATES: list[dict[str, Any]] = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [TEMPLATE_DIR],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "parlor.wording.numbers",
                "parlor.wording.money",
                "parlor.web.components",
                "parlor.web.template_tags",
            ],
            "libraries": {
                "bookings": "parlor.wording.bookings",
                "checklist": "parlor.office.checklist.template_tags",
                "counts": "parlor.desk.count_tags",
                "events": "parlor.wording.events",
                "help": "parlor.help.template_tags",
                "sidebar": "parlor.office.administration.sidebar",
                "placings": "parlor.desk.events.template_tags",
                "plans": "parlor.desk.plans.template_tags",
                "sales": "parlor.desk.sales.template_tags",
                "staffing": "parlor.wording.staffing",
                "table_debts": "parlor.desk.debt_tags",
                "upkeep": "parlor.office.backups.template_tags",
            },
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "parlor.web.access.page_context",
            ],
        },
    }
]

# templates/django/forms/widgets/ gives the same HTML as Django's own, with far fewer includes.
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"

REDIS_URL = ""
REDIS_REST_SECONDS = 30
_IN_MEMORY = "django.core.cache.backends.locmem.LocMemCache"
CACHES: dict[str, dict[str, Any]] = {
    "default": {"BACKEND": _IN_MEMORY},
    "process": {"BACKEND": _IN_MEMORY, "LOCATION": "process", "OPTIONS": {"MAX_ENTRIES": 10_000}},
}
# Whether EMAIL_URL is set. If not, the operator's page names the mail server.
SENDS_MAIL = False
# Only whoever starts Parlor names a host, so that no owner can make the server call a private address.
NTFY_URL = os.environ.get("PARLOR_NTFY_URL", "https://ntfy.sh")

STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True
# Browsers revalidate every asset, so no old script is used after an upgrade.
WHITENOISE_MAX_AGE = 0

LANGUAGE_CODE = "ja"
LANGUAGES = [("ja", "日本語"), ("en", "English")]
LANGUAGE_COOKIE_AGE = 365 * 24 * 60 * 60
LANGUAGE_COOKIE_SAMESITE = "Lax"
LOCALE_PATHS = [PACKAGE_DIR / "locale"]
COMMAND_LANGUAGE = "en" if os.environ.get("PARLOR_LANGUAGE") == "en" else "ja"
TIME_ZONE = "Asia/Tokyo"
USE_TZ = True

AUTH_USER_MODEL = "tables.User"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "/"
LOGOUT_REDIRECT_URL = LOGIN_URL

SESSION_ENGINE = "parlor.accounts.sessions"

# Lock the user name and the terminal together, so one person's typos cannot lock out a tablet or a shop.
AXES_CLIENT_IP_CALLABLE = "parlor.accounts.terminals.counted_address"
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_HANDLER = "parlor.accounts.lockout.LockoutHandler"
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"
AXES_ENABLE_ADMIN = False

# The PC's addresses change while it runs, so `network_gate` checks the host name.
ALLOWED_HOSTS = ["*"]
CSRF_FAILURE_VIEW = "parlor.web.errors.csrf_failure"
# Browsers refuse this header over plain HTTP, and log an error on every page.
SECURE_CROSS_ORIGIN_OPENER_POLICY = None

DATA_UPLOAD_MAX_MEMORY_SIZE = 1024 * 1024
DATA_UPLOAD_MAX_NUMBER_FIELDS = 2000
DATA_UPLOAD_MAX_NUMBER_FILES = 5
MAX_UPLOAD_BYTES = 20 * 1024 * 1024
# A token's reads and writes are counted apart, so that runaway polling does not stop its payments.
REQUESTS_A_MINUTE = {
    "sign-in": 60,
    "outside-sign-in": 30,
    "schema": 60,
    "seats-page": 120,
    "booking-request": 10,
    "guest": 1200,
    "api-read": 6000,
    "api-write": 6000,
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"timed": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "timed"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        # A refused form is ordinary, and would bury real errors.
        "django.request": {"level": "ERROR"},
    },
}
