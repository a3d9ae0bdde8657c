import pytest
from django.contrib.auth import get_user
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from reviews.accounts import account_for, create_account
from reviews.invitations import invite
from reviews.models import Role, User
from reviews.refusal import Refused
from reviews.team import change_role, remove_member
from tests.cast import client_of, make_cast
from tests.reviews.racing import race

NEWCOMER = {"name": "Nia (fictional)", "email": "nia@example.org", "password": "a long test phrase"}


def url(cast, name, *args):
    return reverse(f"reviews:{name}", args=[cast.review.slug, *args])


def link(cast, role=Role.REVIEWER):
    return invite(cast.review, role=role, by=cast.lead).get_absolute_url()


def member(cast, user):
    return cast.review.members.get(user=user)


@pytest.mark.parametrize("role", Role.values)
def test_a_newcomer_joins_by_a_link_that_works_once(cast, client, role):
    page = client_of(cast.lead).post(url(cast, "invite"), {"role": role}, follow=True)
    path = cast.review.invitations.get().get_absolute_url()
    assert f"http://testserver{path}" in page.text
    assert Client().get(path).headers["Referrer-Policy"] == "strict-origin"
    assert client.post(path, NEWCOMER).url == cast.review.get_absolute_url()
    assert member(cast, get_user(client)).role == role
    assert client_of(cast.outsider).post(path).status_code == 410


def test_someone_with_an_account_signs_in_comes_back_and_joins(cast, client):
    user, path = create_account(**NEWCOMER), link(cast)
    credentials = {"login": user.email, "password": NEWCOMER["password"], "next": path}
    assert "Join the review" in client.post(reverse("account_login"), credentials, follow=True).text
    assert not user.memberships.exists()
    client.post(path)
    assert member(cast, user).role == Role.REVIEWER


@pytest.mark.parametrize("has_password", [True, False])
def test_an_invitation_never_signs_in_to_or_resets_an_account(cast, client, has_password):
    user = create_account(**NEWCOMER) if has_password else account_for(NEWCOMER["email"])
    page = client.post(link(cast), NEWCOMER | {"email": "NIA@example.org"})
    assert "already has an account" in page.text
    assert get_user(client).is_anonymous
    assert User.objects.get(pk=user.pk).password == user.password
    assert cast.review.invitations.open().count() == 1


@pytest.mark.parametrize("role", [Role.LEAD, Role.VIEWER])
def test_an_invitation_leaves_a_members_role_alone(cast, role):
    assert "already a reviewer" in client_of(cast.ann).post(link(cast, role)).text
    assert member(cast, cast.ann).role == Role.REVIEWER
    assert cast.review.invitations.open().count() == 1


def test_revoked_and_expired_invitations_say_so(cast, client):
    revoked, expired = link(cast), link(cast)
    first, second = cast.review.invitations.order_by("pk")
    client_of(cast.lead).post(url(cast, "revoke", first.pk))
    cast.review.invitations.filter(pk=second.pk).update(expires_at=timezone.now())
    for path in (revoked, expired):
        assert "no longer works" in client.post(path, NEWCOMER).text
    assert not User.objects.filter(email=NEWCOMER["email"]).exists()


def test_an_invitation_dies_for_good_when_its_maker_stops_being_a_lead(cast, client):
    path = link(cast)
    change_role(member(cast, cast.ann), role=Role.LEAD, by=cast.lead)
    change_role(member(cast, cast.lead), role=Role.REVIEWER, by=cast.ann)
    change_role(member(cast, cast.lead), role=Role.LEAD, by=cast.ann)
    assert client.get(path).status_code == 410


def test_only_its_maker_sees_a_link(cast):
    path = link(cast)
    change_role(member(cast, cast.ann), role=Role.LEAD, by=cast.lead)
    for user in (cast.ann, cast.bob, cast.viewer):
        for page in ("team", "history"):
            assert path not in client_of(user).get(url(cast, page)).text


def test_a_removed_member_loses_access_at_once_and_needs_a_new_invitation(cast):
    ann, old, before = client_of(cast.ann), link(cast), member(cast, cast.ann)
    client_of(cast.lead).post(url(cast, "remove", before.pk))
    assert "before you were removed" in ann.post(old).text
    assert ann.get(url(cast, "team")).status_code == 404
    ann.post(link(cast, Role.VIEWER))
    assert ann.get(url(cast, "team")).status_code == 200
    assert (member(cast, cast.ann).pk, member(cast, cast.ann).role) == (before.pk, Role.VIEWER)


def test_a_review_keeps_a_lead_who_can_sign_in(cast):
    partner = User.objects.create(email="partner@example.org", is_fictional=True, is_active=False)
    for user in (partner, account_for("waiting@example.org")):
        cast.review.members.create(user=user, role=Role.LEAD)
    with pytest.raises(Refused, match="needs a lead"):
        remove_member(member(cast, cast.lead), by=cast.lead)
    with pytest.raises(Refused, match="needs a lead"):
        change_role(member(cast, cast.lead), role=Role.VIEWER, by=cast.lead)


def test_only_leads_change_the_team(cast):
    target, invitation = member(cast, cast.bob).pk, invite(cast.review, role=Role.VIEWER, by=cast.lead).pk
    paths = [url(cast, "invite"), url(cast, "set_role", target), url(cast, "remove", target)]
    for path in [*paths, url(cast, "revoke", invitation)]:
        assert client_of(cast.ann).post(path, {"role": "lead"}).status_code == 403
        assert client_of(cast.outsider).post(path, {"role": "lead"}).status_code == 404


def test_a_change_of_role_is_in_the_history(cast):
    client_of(cast.lead).post(url(cast, "set_role", member(cast, cast.bob).pk), {"role": "viewer"})
    assert list(cast.review.events.values_list("before", "after")) == [("Reviewer", "Viewer")]


@pytest.mark.django_db(transaction=True)
def test_two_leads_removing_each_other_at_once_leave_one():
    cast = make_cast()
    change_role(member(cast, cast.ann), role=Role.LEAD, by=cast.lead)
    pairs = [(cast.lead, cast.ann), (cast.ann, cast.lead)]
    posts = [(client_of(by), url(cast, "remove", member(cast, other).pk)) for by, other in pairs]
    race(*(lambda client=client, path=path: client.post(path) for client, path in posts))
    assert cast.review.members.current().filter(role=Role.LEAD).count() == 1


@pytest.mark.django_db(transaction=True)
def test_two_newcomers_racing_with_one_invitation_give_one_account():
    path = link(make_cast())
    replies = race(*(lambda n=n: Client().post(path, NEWCOMER | {"email": f"{n}@example.net"}) for n in "ab"))
    assert sorted(reply.status_code for reply in replies) == [302, 410]
    assert User.objects.filter(email__endswith=".net").count() == 1
