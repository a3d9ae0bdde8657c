from datetime import timedelta
from io import StringIO

import pytest
from django.contrib.auth import get_user
from django.core.management import CommandError, call_command
from django.test import Client
from django.urls import reverse

from reviews import links
from reviews.accounts import account_for, create_account, password_path
from reviews.links import first_account_path
from reviews.models import User
from reviews.refusal import Refused
from tests.cast import client_of
from tests.reviews.racing import race

pytestmark = pytest.mark.django_db
PASSWORD = "a long test phrase"
NEWCOMER = {"name": "Nia (fictional)", "email": "Nia@Example.org", "password": PASSWORD}


def invite(email):
    out = StringIO()
    call_command("invite", email, stdout=out)
    return out.getvalue().split()[-1]


def fictional():
    return User.objects.create(email="partner@example.org", is_fictional=True, is_active=False)


def test_first_link_creates_an_account_signs_in_and_then_dies(client):
    path = first_account_path()
    assert client.get(path).headers["Referrer-Policy"] == "strict-origin"
    assert client.post(path, NEWCOMER).url == "/"
    assert get_user(client).email == "nia@example.org"
    assert first_account_path() is None
    late = Client().post(path, NEWCOMER | {"email": "late@example.org"})
    assert (late.status_code, User.objects.count()) == (410, 1)
    assert "has been used" in late.text


def test_first_link_takes_up_an_account_that_has_no_password(client):
    fictional()
    waiting = account_for("nia@example.org")
    client.post(first_account_path(), NEWCOMER)
    assert get_user(client) == waiting


def test_first_link_must_be_whole_and_fresh(client, monkeypatch):
    path = first_account_path()
    assert client.post(path[:-3] + "/", NEWCOMER).status_code == 410
    monkeypatch.setattr(links, "LIFETIME", timedelta(seconds=-1))
    assert client.post(path, NEWCOMER).status_code == 410
    assert not User.objects.exists()


def test_a_weak_password_is_refused_and_the_rest_is_kept(client):
    page = client.post(first_account_path(), NEWCOMER | {"password": "short"})
    assert "too short" in page.text
    assert "Nia@Example.org" in page.text
    assert not User.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_two_people_racing_for_the_first_account_give_one_winner():
    path = first_account_path()
    replies = race(*(lambda n=n: Client().post(path, NEWCOMER | {"email": f"{n}@example.org"}) for n in "ab"))
    assert sorted(reply.status_code for reply in replies) == [302, 410]
    assert User.objects.count() == 1


def test_invite_prints_a_link_that_survives_a_visit_and_works_once(client, settings):
    link = invite(" Nia@Example.org ")
    assert link.startswith(settings.BASE_URL)
    assert "Your name" in Client().get(link).text
    client.post(link, NEWCOMER)
    assert (get_user(client).email, get_user(client).name) == ("nia@example.org", NEWCOMER["name"])
    assert Client().post(link, {"password": "another test phrase"}).status_code == 410
    assert User.objects.get().check_password(PASSWORD)


def test_a_reset_keeps_the_name_and_ends_other_sessions(cast):
    elsewhere = client_of(cast.ann)
    Client().post(invite(cast.ann.email), NEWCOMER)
    assert User.objects.get(pk=cast.ann.pk).name == cast.ann.name
    assert elsewhere.get(reverse("reviews:account")).status_code == 302


def test_a_password_link_expires_and_fits_only_its_account(cast, client, settings):
    path = password_path(cast.ann)
    assert client.get(path.replace(f"/{cast.ann.pk}/", f"/{cast.bob.pk}/")).status_code == 410
    settings.PASSWORD_RESET_TIMEOUT = -1
    assert client.get(path).status_code == 410


@pytest.mark.parametrize("email", ["", "nia", "nia@", "a b@example.org", "n" * 250 + "@example.org"])
def test_invite_refuses_a_bad_address(email):
    with pytest.raises(CommandError, match="not an email address"):
        invite(email)
    assert not User.objects.exists()


def test_a_fictional_account_gets_no_link_and_cannot_sign_in(client):
    partner = fictional()
    with pytest.raises(CommandError, match="fictional"):
        invite(partner.email)
    with pytest.raises(Refused, match="fictional"):
        password_path(partner)
    assert "fictional" in client.post(first_account_path(), NEWCOMER | {"email": partner.email}).text
    partner.set_password(PASSWORD)
    partner.save()
    client.post(reverse("account_login"), {"login": partner.email, "password": PASSWORD}, follow=True)
    assert get_user(client).is_anonymous


def test_a_person_signs_in_in_any_case_changes_password_and_signs_out(client):
    user = create_account(**NEWCOMER)
    assert "concord invite" in client.get(reverse("account_login")).text
    client.post(reverse("account_login"), {"login": " NIA@example.ORG", "password": PASSWORD})
    assert get_user(client) == user
    new = "another test phrase"
    change = {"oldpassword": PASSWORD, "password1": new, "password2": new}
    assert "password is changed" in client.post(reverse("account_change_password"), change, follow=True).text
    assert get_user(client).check_password(new)
    client.post(reverse("account_logout"))
    assert get_user(client).is_anonymous


@pytest.mark.parametrize("page", ["signup", "email", "oidc/callback"])
def test_there_is_no_sign_up_and_no_provider_unless_the_operator_says_so(client, page):
    assert client.get(f"/accounts/{page}/").status_code == 404


def test_a_change_of_name_is_in_the_history(cast):
    client_of(cast.ann).post(reverse("reviews:account"), {"name": "Anne (fictional)"})
    event = cast.review.events.get()
    assert (event.before, event.after, event.actor.name) == (cast.ann.name, "Anne (fictional)", "Anne (fictional)")
