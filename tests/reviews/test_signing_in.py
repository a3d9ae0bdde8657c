import re
import socket
from importlib import import_module
from io import StringIO
from types import SimpleNamespace

import pytest
from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount
from django.apps import apps
from django.contrib.auth import get_user
from django.core.management import CommandError, call_command
from django.db import connection
from django.test import Client
from django.urls import reverse

from reviews.accounts import create_account, password_path
from reviews.closing import close_account
from reviews.identities import admit, disconnect
from reviews.invitations import invite
from reviews.models import Invitation, Role, User
from reviews.refusal import Refused
from reviews.team import remove_member
from tests.authenticator import code_for
from tests.cast import client_of, make_cast
from tests.reviews.racing import race

pytestmark = pytest.mark.django_db
PASSWORD, KEY, ISSUER = "a long test phrase", "A" * 32, "https://id.example.org"
NIA = {"name": "Nia (fictional)", "email": "nia@example.org", "password": PASSWORD}
LOGIN = {"login": NIA["email"], "password": PASSWORD}
RESET, SIGN_UP, SIGN_IN = "/accounts/password/reset/", "/accounts/signup/", "/accounts/login/"


@pytest.fixture
def mail(settings, mailoutbox):
    settings.SENDS_MAIL = True
    return mailoutbox


@pytest.fixture
def nia():
    return create_account(**NIA)


def link_in(message):
    found = re.search(r"^http://[^/]+(/\S+)$", message.body, re.MULTILINE)
    return found and found[1]


def team_url(cast, name, *args):
    return reverse(f"reviews:{name}", args=[cast.review.slug, *args])


def account(*arguments):
    call_command("account", *arguments, stdout=StringIO())


def turn_on_codes(user):
    Authenticator.objects.create(user=user, type="totp", data={"secret": KEY})


def connect(user, issuer=ISSUER):
    SocialAccount.objects.create(user=user, provider=issuer, uid=user.email)


def test_a_mailed_reset_survives_a_scanner_and_works_once(nia, mail, client):
    client.post(RESET, {"email": " NIA@example.org"})
    link = link_in(mail[0])
    assert Client().head(link).status_code == Client().get(link).status_code == 200
    client.post(link, {"password": "another test phrase"})
    assert get_user(client).check_password("another test phrase")
    assert Client().post(link, {"password": PASSWORD}).status_code == 410


def test_a_reset_does_not_tell_who_has_an_account(nia, mail):
    pages = [Client().post(RESET, {"email": f"{n}@example.org"}, follow=True) for n in ("nia", "nobody")]
    assert all("on its way" in page.text for page in pages)
    assert [bool(link_in(message)) for message in mail] == [True, False]


def test_without_mail_a_reset_says_to_ask_the_operator(nia, client, mailoutbox):
    assert "concord invite" in client.post(RESET, {"email": nia.email}).text
    assert not mailoutbox


def test_resets_for_one_address_are_limited(nia, mail, client):
    assert [client.post(RESET, {"email": nia.email}).status_code for _ in range(6)] == [302] * 5 + [429]


def test_a_typed_address_gets_resets_only_once_its_account_confirms_it(cast, mail, client):
    client.post(invite(cast.review, role=Role.VIEWER, by=cast.lead).get_absolute_url(), NIA)
    confirmation = link_in(mail[0])
    for other in (Client(), client_of(cast.ann)):
        other.post(confirmation)
    client.get(confirmation)
    Client().post(RESET, NIA)
    assert not link_in(mail[1])
    client.post(confirmation)
    Client().post(RESET, NIA)
    assert link_in(mail[2])
    assert client.post(confirmation).status_code == 409


@pytest.mark.parametrize(("email", "is_unproven"), [("Nia@example.org", False), ("other@example.org", True)])
def test_a_mailed_invitation_is_shown_to_no_lead_and_proves_its_own_address(cast, mail, client, email, is_unproven):
    page = client_of(cast.lead).post(team_url(cast, "invite"), {"role": "viewer", "email": NIA["email"]}, follow=True)
    assert link_in(mail[0]) not in page.text
    client.post(link_in(mail[0]), NIA | {"email": email})
    assert get_user(client).email_is_unproven == is_unproven


def test_a_new_link_replaces_a_mailed_one_and_proves_nothing(cast, mail, client):
    lead = client_of(cast.lead)
    lead.post(team_url(cast, "invite"), {"role": "viewer", "email": NIA["email"]})
    page = lead.post(team_url(cast, "renew", Invitation.objects.get().pk), follow=True)
    assert client.get(link_in(mail[0])).status_code == 410
    client.post(re.search(r"/join/\w+/", page.text)[0], NIA)
    assert get_user(client).email_is_unproven


def test_with_the_mail_server_down_the_lead_gets_the_link(cast, mail, settings):
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        settings.EMAIL_HOST, settings.EMAIL_PORT = deaf.getsockname()
        data = {"role": "viewer", "email": NIA["email"]}
        page = client_of(cast.lead).post(team_url(cast, "invite"), data, follow=True)
    assert "could not be sent" in page.text
    assert Invitation.objects.get().get_absolute_url() in page.text


def test_no_token_is_stored_and_a_link_outlives_the_secret_key(cast, client, settings):
    invitation = invite(cast.review, role=Role.VIEWER, by=cast.lead)
    path = invitation.get_absolute_url()
    assert invitation.token not in str(list(Invitation.objects.values()))
    settings.SECRET_KEY = "another key"
    assert client.get(path).status_code == 200
    assert "/join/" not in client_of(cast.lead).get(team_url(cast, "team")).text


def test_a_link_that_was_stored_plainly_works_after_the_migration(cast, client):
    cast.review.invitations.create(role=Role.VIEWER, created_by=cast.lead, digest="ab" * 20)
    import_module("reviews.migrations.0003_accounts").hash_tokens(apps, SimpleNamespace(connection=connection))
    assert client.get(f"/join/{'ab' * 20}/").status_code == 200


def test_open_sign_up_stores_nothing_until_the_mailed_link_is_used(mail, settings, client):
    settings.OPEN_SIGNUP = True
    client.post(SIGN_UP, NIA)
    assert Client().get(link_in(mail[0])).status_code == 200
    assert not User.objects.exists()
    client.post(link_in(mail[0]), NIA)
    assert not get_user(client).email_is_unproven
    assert Client().post(link_in(mail[0]), NIA).status_code == 410
    assert "on its way" in Client().post(SIGN_UP, NIA, follow=True).text
    assert not link_in(mail[1])


def test_open_sign_up_without_mail_proves_no_address(settings, client):
    settings.OPEN_SIGNUP = True
    client.post(SIGN_UP, NIA)
    assert get_user(client).email_is_unproven


def test_wrong_passwords_lock_an_account_whatever_address_they_claim(nia, client, settings):
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = 1
    for n in range(5):
        client.post(SIGN_IN, LOGIN | {"password": "wrong"}, headers={"X-Forwarded-For": f"192.0.2.{n}"})
    assert "Too many" in client.post(SIGN_IN, LOGIN).text


@pytest.mark.parametrize(("proxies", "appended"), [(0, ""), (1, ", 192.0.2.200")])
def test_a_forged_forwarding_header_does_not_dodge_the_limit_on_one_machine(client, settings, proxies, appended):
    settings.ALLAUTH_TRUSTED_PROXY_COUNT, settings.ACCOUNT_RATE_LIMITS = proxies, {"login": "2/m/ip"}
    replies = [client.post(SIGN_IN, LOGIN, headers={"X-Forwarded-For": f"192.0.2.{n}{appended}"}) for n in range(3)]
    assert [reply.status_code for reply in replies] == [200, 200, 429]
    assert "Too many attempts" in replies[-1].text


def test_a_password_link_does_not_bypass_the_code_and_a_code_works_once(nia, client):
    turn_on_codes(nia)
    asking, code = client.post(password_path(nia), NIA).url, code_for(KEY)
    assert client.post(asking).url == asking
    assert get_user(client).is_anonymous
    client.post(asking, {"code": code})
    assert get_user(client) == nia
    other = Client()
    assert "Incorrect code" in other.post(other.post(SIGN_IN, LOGIN).url, {"code": code}).text


def test_wrong_codes_are_limited_and_the_operator_can_clear_the_second_factor(nia, client):
    turn_on_codes(nia)
    asking = client.post(SIGN_IN, LOGIN).url
    for _ in range(5):
        client.post(asking, {"code": "wrong"})
    assert "Too many" in client.post(asking, {"code": code_for(KEY)}).text
    account("clear-2fa", nia.email)
    assert "Forgotten your password" in client.get(asking, follow=True).text
    client.post(SIGN_IN, LOGIN)
    assert get_user(client) == nia


@pytest.mark.parametrize("doubt", ["provider", "account", "connected", "closed"])
def test_an_address_leads_from_the_provider_to_an_account_only_beyond_doubt(nia, settings, doubt):
    settings.OIDC_ISSUER = ISSUER
    assert admit(email="NIA@example.org", is_verified=True, name="") == nia
    User.objects.update(email_is_unproven=doubt == "account", is_active=doubt != "closed")
    if doubt == "connected":
        connect(nia)
    with pytest.raises(Refused, match="cannot tell"):
        admit(email=nia.email, is_verified=doubt != "provider", name="")


def test_the_operators_link_cuts_off_the_identity_of_whoever_typed_the_address(client):
    user = create_account(**NIA, is_proven=False)
    connect(user)
    client.post(password_path(user), NIA)
    assert not SocialAccount.objects.exists()


def test_someone_with_only_the_present_provider_can_sign_in_and_gets_no_password(settings, mail):
    user = create_account(**NIA | {"password": None})
    connect(user)
    assert not User.objects.filter(User.CAN_SIGN_IN).exists()
    settings.OIDC_ISSUER = ISSUER
    assert User.objects.get(User.CAN_SIGN_IN) == user
    Client().post(RESET, NIA)
    assert not link_in(mail[0])
    with pytest.raises(Refused, match="only way"):
        disconnect(user)


def test_closing_an_account_ends_its_sessions_for_good(cast):
    ann = client_of(cast.ann)
    account("close", cast.ann.email)
    assert cast.review.members.get(user=cast.ann).retired_at
    account("reopen", cast.ann.email)
    assert get_user(ann).is_anonymous


def test_closing_an_only_lead_takes_a_successor(cast):
    link = invite(cast.review, role=Role.LEAD, by=cast.lead).get_absolute_url()
    with pytest.raises(CommandError, match="only lead"):
        account("close", cast.lead.email)
    User.objects.filter(pk=cast.ann.pk).update(email_is_unproven=True)
    with pytest.raises(CommandError, match="has not confirmed it"):
        account("close", cast.lead.email, "--successor", cast.ann.email)
    account("close", cast.lead.email, "--successor", cast.bob.email, "--free-address")
    assert cast.review.members.current().get(role=Role.LEAD).user == cast.bob
    assert Client().get(link).status_code == 410
    assert create_account(**NIA | {"email": cast.lead.email}) != cast.lead


@pytest.mark.django_db(transaction=True)
def test_closing_one_lead_while_the_other_leaves_keeps_one():
    cast = make_cast()
    cast.review.members.filter(user=cast.ann).update(role=Role.LEAD)

    def tried(write):
        try:
            write()
        except Refused as refusal:
            return refusal
        return None

    leaving = cast.review.members.get(user=cast.ann)
    race(lambda: tried(lambda: close_account(cast.lead)), lambda: tried(lambda: remove_member(leaving, by=cast.ann)))
    assert cast.review.members.current().filter(role=Role.LEAD, user__is_active=True).count() == 1
