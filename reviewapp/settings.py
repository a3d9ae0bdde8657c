"""Settings. Each comes from a CONCORD_* environment variable, and none is needed to start."""

from pathlib import Path
from typing import Any

from csp.constants import NONE, SELF

from reviewapp import __version__, environment, mail_settings, sign_in_settings

VERSION = __version__
PACKAGE = Path(__file__).parent
# A wheel carries templates/ and static/ inside this package; a checkout keeps them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent
DATA_DIR = environment.data_directory()
SECRET_KEY = environment.secret_key(DATA_DIR / "secret-key")
DEBUG = False

LAST_SERVED = DATA_DIR / "addresses"
CSRF_TRUSTED_ORIGINS = environment.site_addresses(LAST_SERVED)
BASE_URL = CSRF_TRUSTED_ORIGINS[0]
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *map(environment.host_of, CSRF_TRUSTED_ORIGINS)]
if BASE_URL.startswith("https:"):
    # `serve` speaks plain HTTP, so there is a proxy in front of it.
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    ALLAUTH_TRUSTED_PROXY_COUNT = 1
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_HSTS_SECONDS = environment.hsts_seconds()
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

SESSION_COOKIE_AGE = 90 * 24 * 60 * 60
DATA_UPLOAD_MAX_MEMORY_SIZE = 5 * 1024 * 1024
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000
DATA_UPLOAD_MAX_NUMBER_FILES = 200
UPLOAD_MAX_SIZE = 10**9
MEDIA_ROOT = DATA_DIR / "uploads"
STORAGES = {
    "default": {"BACKEND": "reviews.disk.WholeFileStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
FILE_UPLOAD_PERMISSIONS, FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o600, 0o700

INSTALLED_APPS = [
    "reviewapp",
    "notices",
    "backups",
    "intake",
    "writeup",
    "synthesis",
    "designer",
    "correspondence",
    "extraction",
    "probast",
    "screening",
    "consensus",
    "studies",
    "references",
    "reviews",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "bootstrap",
    "crispy_forms",
    "crispy_bootstrap5",
    "django_htmx",
]

MIDDLEWARE = [
    "reviewapp.request_log.RequestLogMiddleware",
    "reviewapp.health.HealthMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "reviews.uploads.UploadLimitMiddleware",
    "reviewapp.cut_short.CutShortMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "reviews.refusal.RefusalMiddleware",
]

ROOT_URLCONF = "reviewapp.urls"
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
            ],
        },
    }
]
CRISPY_ALLOWED_TEMPLATE_PACKS = CRISPY_TEMPLATE_PACK = "bootstrap5"

DATABASES = {
    "default": environment.postgresql_database()
    or {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_DIR / "concord.sqlite3",
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            # FULL, so that an answer shown as saved survives a power cut.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        },
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
BACKUP_DIR = environment.backup_directory(DATA_DIR)
DAILY_BACKUPS = environment.daily_backups()

_mail = mail_settings.mail_server()
SENDS_MAIL = bool(_mail.host)
EMAIL_BACKEND = f"django.core.mail.backends.{'smtp' if SENDS_MAIL else 'dummy'}.EmailBackend"
EMAIL_HOST, EMAIL_PORT = _mail.host, _mail.port
EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = _mail.user, _mail.password
EMAIL_USE_TLS, EMAIL_USE_SSL = _mail.use_tls, _mail.use_ssl
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = _mail.sender

AUTH_USER_MODEL = "reviews.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_ADAPTER = "reviews.adapter.AccountAdapter"
ACCOUNT_SESSION_REMEMBER = True
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
OPEN_SIGNUP = sign_in_settings.sign_up_is_open()
ACCOUNT_RATE_LIMITS = {
    # A whole hospital can share one IP address, so the tight limits are those on one account, or "key".
    "login": "120/m/ip",
    "login_failed": "30/m/ip,5/5m/key,20/h/key",
    "reset_password": "20/m/ip,5/h/key",
    "signup": "60/m/ip",
    "mail_invitation": "100/d/user",
}
# It holds the rate limits' counts, which all web processes must share, and which must not depend on Redis.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "concord_cache",
        "OPTIONS": {"MAX_ENTRIES": 50_000},
    }
}
MFA_TOTP_ISSUER = "Concord"
MFA_TOTP_TOLERANCE = 1
_oidc = sign_in_settings.oidc_provider()
OIDC_ISSUER: str = _oidc.get("provider_id", "")
OIDC_NAME: str = _oidc.get("name", "")
SOCIALACCOUNT_ADAPTER = "reviews.oidc_adapter.OidcAdapter"
if _oidc:
    # Only now, since it loads an HTTP client and cryptography.
    INSTALLED_APPS.append("allauth.socialaccount.providers.openid_connect")
    SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [_oidc]}}
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"

RECORD_FOLLOWER = "screening.following"
JOB_TASK = "reviewapp.celery.run_job"
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any]
if REDIS_URL := environment.redis_url():
    _timeouts = {"socket_connect_timeout": 1, "socket_timeout": 5}
    CELERY_BROKER_URL = REDIS_URL
    CELERY_BROKER_TRANSPORT_OPTIONS = {**_timeouts, "max_retries": 0}
else:
    CELERY_BROKER_URL = "filesystem://localhost"
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        **dict.fromkeys(["data_folder_in", "data_folder_out", "control_folder"], str(DATA_DIR / "queue")),
        "polling_interval": 0.1,
    }
# A page does not wait for a broker that is down, since the worker finds the job later. The worker waits for ever.
CELERY_TASK_PUBLISH_RETRY = False
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False

_level = environment.log_level()
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"dated": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "filters": {"paths": {"()": "reviewapp.log_paths.PrintablePaths"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "dated", "filters": ["paths"]}},
    # Libraries stay quiet at every level, since their detail includes what people sent.
    "root": {"handlers": ["stderr"], "level": "ERROR" if _level == "ERROR" else "WARNING"},
    "loggers": {
        **{package: {"level": _level} for package in ["reviewapp", "notices", "backups", "reviews"]},
        "django": {"level": "ERROR"},
        # Its advice is to edit ALLOWED_HOSTS. The 400 page names the setting that an operator has.
        "django.security.DisallowedHost": {"level": "CRITICAL"},
    },
}

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],  # Bootstrap draws its checkboxes with data: images.
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True

LANGUAGE_CODE = "en-gb"
USE_I18N = False
TIME_ZONE = "UTC"
