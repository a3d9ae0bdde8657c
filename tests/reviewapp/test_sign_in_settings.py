import pytest
from django.core.exceptions import ImproperlyConfigured

from reviewapp.mail_settings import MailServer, mail_server
from reviewapp.sign_in_settings import oidc_provider, sign_up_is_open

CLIENT = {"OIDC_CLIENT_ID": "concord", "OIDC_CLIENT_SECRET": "hush"}


def test_a_mail_url_gives_the_server_and_its_usual_port(monkeypatch):
    monkeypatch.setenv("CONCORD_EMAIL_URL", "smtp+tls://a%40example.org:0123%2F@mail.example.org")
    monkeypatch.setenv("CONCORD_EMAIL_FROM", "c@example.org")
    assert mail_server() == MailServer("mail.example.org", 587, "a@example.org", "0123/", True, False, "c@example.org")


@pytest.mark.parametrize(
    ("read", "variables", "named"),
    [
        (mail_server, {"EMAIL_URL": "imap://a:hush@example.org"}, "CONCORD_EMAIL_URL must"),
        (mail_server, {"EMAIL_URL": "smtp://a:hush/x@example.org"}, "percent-encoded"),
        (mail_server, {"EMAIL_URL": "smtp://example.org"}, "CONCORD_EMAIL_FROM"),
        (sign_up_is_open, {"OPEN_SIGNUP": "perhaps"}, "true or false"),
        (oidc_provider, CLIENT, "needs CONCORD_OIDC_ISSUER"),
        (oidc_provider, CLIENT | {"OIDC_ISSUER": "http://id.example.org"}, "https://"),
    ],
)
def test_a_bad_setting_is_named_and_its_secret_is_not(monkeypatch, read, variables, named):
    for name, value in variables.items():
        monkeypatch.setenv(f"CONCORD_{name}", value)
    with pytest.raises(ImproperlyConfigured, match=named) as error:
        read()
    assert "hush" not in str(error.value)
