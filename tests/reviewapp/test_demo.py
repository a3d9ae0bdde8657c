from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from reviews.models import Review, User


def demo(email):
    output = StringIO()
    call_command("demo", "--lead", email, stdout=output)
    return output.getvalue()


def test_demo_gives_a_new_lead_every_example_and_a_link_to_set_a_password(db, client):
    link = demo(" New@Example.org ").split()[-1]
    lead = User.objects.get(email="new@example.org")
    assert {member.review.slug for member in lead.memberships.all()} == {
        "depression-relapse",
        "practice",
        "test-accuracy",
    }
    assert not any(user.has_usable_password() for user in User.objects.all())
    assert "new@example.org" in client.get(link).text


def test_demo_gives_each_lead_one_copy_and_leaves_a_password_alone(cast):
    cast.ann.set_password("chosen by Ann")
    cast.ann.save()
    assert "/accounts/" not in demo(cast.ann.email)
    assert "already has practice" in demo(cast.ann.email)
    assert "Added practice-2" in demo(cast.bob.email)
    assert Review.objects.exclude(example="").count() == 6
    assert User.objects.get(pk=cast.ann.pk).check_password("chosen by Ann")


def test_demo_refuses_what_is_not_an_address_and_changes_nothing(db):
    with pytest.raises(CommandError, match="“nobody” is not an email address"):
        demo("nobody")
    assert (Review.objects.count(), User.objects.count()) == (0, 0)
