"""Django's settings, all drawn from the environment. docs/settings.md lists the variables."""

from typing import Any
from urllib.parse import urlsplit

import dj_database_url

from turinggame.core import config, secrets
from turinggame.core.errors import SetupError

HOME = config.make_home()
SECRET_KEY = secrets.secret_key()
DEBUG = False

RATE_FACTOR = config.rate_factor()
TIME_SCALE = config.factor("TURINGGAME_TIME_SCALE")

ALLOW_PRIVATE_ENDPOINTS = config.flag("TURINGGAME_ALLOW_PRIVATE_ENDPOINTS")
REQUIRE_APPROVAL = config.flag("TURINGGAME_REQUIRE_APPROVAL")
DUELS_A_DAY = config.count("TURINGGAME_DUELS_A_DAY", 500)
JUDGES = config.text("TURINGGAME_JUDGES").lower().replace(",", " ").split()
VOICE_DAYS = config.count("TURINGGAME_VOICE_DAYS", 30)
if not 1 <= VOICE_DAYS <= 3650:
    raise SetupError(f"TURINGGAME_VOICE_DAYS must be from 1 to 3650, not {VOICE_DAYS}.")

# Where the site is reached

PUBLIC_URL = config.text("TURINGGAME_PUBLIC_URL").rstrip("/")
if PUBLIC_URL and not (PUBLIC_URL.startswith(("http://", "https://")) and urlsplit(PUBLIC_URL).hostname):
    raise SetupError(f"TURINGGAME_PUBLIC_URL must look like https://example.org, not {PUBLIC_URL!r}.")
TRUSTED_PROXIES = config.networks("TURINGGAME_TRUSTED_PROXIES")

# `serve` clears LOOPBACK_ONLY and widens ALLOWED_HOSTS when it listens on another address.
LOOPBACK_ONLY = not (PUBLIC_URL or TRUSTED_PROXIES)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]

# Embedded or scaled

DATABASE_URL = config.text("DATABASE_URL")
REDIS_URL = config.text("REDIS_URL")
SCALED = bool(DATABASE_URL and REDIS_URL)
if bool(DATABASE_URL) != bool(REDIS_URL):
    raise SetupError("Set both DATABASE_URL and REDIS_URL to run scaled, or neither to run embedded.")

DATABASES: dict[str, Any]
CACHES: dict[str, Any]
if SCALED:
    if not DATABASE_URL.startswith(("postgres://", "postgresql://")):
        raise SetupError("DATABASE_URL must look like postgres://user:password@host:5432/name.")
    if not REDIS_URL.startswith(("redis://", "rediss://")):
        raise SetupError("REDIS_URL must look like redis://host:6379/0.")
    try:
        _database = dj_database_url.parse(DATABASE_URL, conn_max_age=None, conn_health_checks=True)
    except ValueError:
        raise SetupError("DATABASE_URL cannot be read. Percent-encode any signs in its password.") from None
    _database["OPTIONS"] = {
        "connect_timeout": 5,
        "keepalives_idle": 10,
        "tcp_user_timeout": 15_000,
        # A process that freezes while it holds a lock must not stop the others.
        "options": "-c idle_in_transaction_session_timeout=5s",
        **_database.get("OPTIONS", {}),
    }
    DATABASES = {"default": _database}
    CHANNEL_LAYERS = {
        "default": {
            "BACKEND": "turinggame.core.redis_layer.PipelinedLayer",
            "CONFIG": {
                # redis-py times an idle socket out after 5 s unless told not to.
                "hosts": [{"address": REDIS_URL, "socket_timeout": None, "socket_connect_timeout": 5}],
                # Pub/sub ignores the database number, which is all that may keep two sites apart.
                "prefix": f"turinggame{urlsplit(REDIS_URL).path.strip('/') or 0}",
            },
        }
    }
    CACHES = {
        "default": {
            "BACKEND": "django.core.cache.backends.redis.RedisCache",
            "LOCATION": REDIS_URL,
            "OPTIONS": {"socket_timeout": 2, "socket_connect_timeout": 2},
        }
    }
    CELERY_BROKER_URL = REDIS_URL
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": HOME / "turinggame.sqlite3",
            "CONN_MAX_AGE": None,
            "OPTIONS": {
                "transaction_mode": "IMMEDIATE",
                "timeout": 20,
                # FULL, because an acknowledged message must survive a power cut too.
                # secure_delete zeroes freed pages, so that an erased voice is not left in the file.
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
            },
        }
    }
    CACHES = {
        "default": {
            "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
            "OPTIONS": {"MAX_ENTRIES": 50_000},
        }
    }
    CELERY_BROKER_URL = "memory://localhost/"
    CELERY_BROKER_TRANSPORT_OPTIONS = {"polling_interval": 0.05}

# Work is a row first and a sweeper queues it again, so the broker need keep nothing.
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_REDIRECT_STDOUTS = False

# Django

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "rest_framework",
    "drf_spectacular",
    "turinggame.accounts",
    "agents",
    "games.bench",
    "games.live",
    "games.duels",
    "games.recorded",
    "games.judging",
    "games.traits",
    "games.leaderboard",
    "frontend",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "turinggame.core.http.content_security_policy",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "turinggame.accounts.visitors.browser_cookie",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
            ]
        },
    }
]
ROOT_URLCONF = "turinggame.urls"
APPEND_SLASH = False
STATIC_URL = "/static/"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"
USE_I18N = False

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "/signin"
# A guest has nothing but this cookie.
SESSION_COOKIE_AGE = 365 * 24 * 3600
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = PUBLIC_URL.startswith("https://")
# Cookies ignore ports, so Django's default names would clash with other sites on localhost.
SESSION_COOKIE_NAME = "turinggame_session"
CSRF_COOKIE_NAME = "turinggame_csrf"
CSRF_FAILURE_VIEW = "frontend.views.errors.csrf_failure"

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "turinggame.accounts.authentication.BearerAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["turinggame.core.api.ObjectParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "turinggame.core.api.answer_error",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Turing Game",
    "VERSION": "1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    # Without the default hook, choices stay beside their fields.
    "POSTPROCESSING_HOOKS": [],
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "django.security.DisallowedHost": {"level": "CRITICAL"},
    },
}
