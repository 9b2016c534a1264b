"""A django-oscar shop with one product, from its stock apps and templates.

Usage: oscar_shop.py FOLDER HOST:PORT
"""

import sys
from pathlib import Path

import django
import oscar
from django.conf import settings
from oscar import defaults

FOLDER, ADDRESS = Path(sys.argv[1]), sys.argv[2]
# The stock templates load jQuery from a public server, which no test may reach.
POLICY = "default-src 'self' 'unsafe-inline' data:"


def keep_local(get_response):
    def respond(request):
        response = get_response(request)
        response["Content-Security-Policy"] = POLICY
        return response

    return respond


settings.configure(
    **{name: value for name, value in vars(defaults).items() if name.isupper()}
    | {
        "OSCAR_ALLOW_ANON_CHECKOUT": True,
        "DEBUG": True,
        "SECRET_KEY": "only for this test",
        "SITE_ID": 1,
        "ROOT_URLCONF": __name__,
        "STATIC_URL": "/static/",
        "MEDIA_ROOT": FOLDER,
        "MEDIA_URL": "/media/",
        "INSTALLED_APPS": oscar.INSTALLED_APPS + ["sorl.thumbnail"],
        "DATABASES": {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": FOLDER / "db.sqlite3"}},
        "EMAIL_BACKEND": "django.core.mail.backends.dummy.EmailBackend",
        "HAYSTACK_CONNECTIONS": {
            "default": {"ENGINE": "haystack.backends.whoosh_backend.WhooshEngine", "PATH": str(FOLDER / "index")}
        },
        "HAYSTACK_SIGNAL_PROCESSOR": "haystack.signals.BaseSignalProcessor",
        "MIDDLEWARE": [
            f"{__name__}.keep_local",
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.middleware.csrf.CsrfViewMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
            "oscar.apps.basket.middleware.BasketMiddleware",
        ],
        "TEMPLATES": [
            {
                "BACKEND": "django.template.backends.django.DjangoTemplates",
                "APP_DIRS": True,
                "OPTIONS": {
                    "context_processors": [
                        "django.template.context_processors.request",
                        "django.template.context_processors.i18n",
                        "django.contrib.auth.context_processors.auth",
                        "django.contrib.messages.context_processors.messages",
                        "oscar.apps.search.context_processors.search_form",
                        "oscar.apps.checkout.context_processors.checkout",
                        "oscar.core.context_processors.metadata",
                    ]
                },
            }
        ],
    }
)
django.setup()


def routes():
    from django.apps import apps
    from django.urls import include, path

    return [path("i18n/", include("django.conf.urls.i18n")), path("", include(apps.get_app_config("oscar").urls[0]))]


def serve():
    from django.core.management import call_command
    from oscar.test.factories import create_product

    call_command("migrate", verbosity=0)
    call_command("oscar_populate_countries", verbosity=0)
    create_product(title="Stoneware mug", price=12, num_in_stock=5)
    call_command("rebuild_index", interactive=False, verbosity=0)
    call_command("runserver", ADDRESS, use_reloader=False, skip_checks=True)


urlpatterns = routes()
serve()
