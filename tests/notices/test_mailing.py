import smtplib

import pytest
from django.core.mail.backends.locmem import EmailBackend
from django.test import Client
from django.utils import timezone

from consensus.assigning import reassign
from consensus.modes import Mode, Team
from notices.due_dates import set_due_dates, stage_titles
from notices.mailing import mail_notices
from notices.models import Mailbox, Notice
from notices.preferences import choose_pace, pace_of
from notices.reading import mark_read
from reviews.models import Member, Review, User
from tests.acceptance.scene import Scene
from tests.acceptance.walking import undone
from tests.notices.play import assigned, refresh

pytestmark = pytest.mark.usefixtures("mailing")


@pytest.fixture
def after(later, mailoutbox):
    """Who gets mail once this long has passed."""

    def wait(**amount):
        refresh()
        later(**amount)
        before = len(mailoutbox)
        mail_notices()
        return sorted(each.to[0].split("@")[0] for each in mailoutbox[before:])

    return wait


def test_news_is_gathered_into_one_mail_and_sent_once(cast, after, mailoutbox, settings):
    assigned(cast)
    assert after(minutes=1) == []
    assigned(cast, "Fictional 2021")
    assert after(minutes=1) == ["ann", "bob"]
    assert mailoutbox[0].subject == "[Concord] Assigned to you: Fictional 2020, Fictional 2021 (PROBAST)"
    assert f"{settings.BASE_URL}/r/trial-run/work/" in mailoutbox[0].body
    assigned(cast, "Fictional 2022")
    assert [after(minutes=5), after(minutes=10), after(days=2)] == [[], ["ann", "bob"], []]


def test_what_was_read_or_taken_away_first_is_not_mailed(cast, after):
    assignment, _ = assigned(cast)
    refresh()
    mark_read(Notice.objects.of(cast.bob), shown_at=timezone.now())
    reassign(assignment, Team(Mode.DUAL, cast.spare, cast.bob, cast.third), by=cast.lead, reason="Away")
    assert after(minutes=3) == ["spare"]


def test_a_digest_comes_in_the_morning_and_no_mail_means_none(cast, after, mailoutbox):
    choose_pace(cast.ann, Mailbox.Pace.DIGEST)
    choose_pace(cast.bob, Mailbox.Pace.NONE)
    assigned(cast)
    assert [after(hours=18), after(hours=2)] == [[], ["ann"]]
    assert "Daily digest" in mailoutbox[0].subject
    assigned(cast, "Fictional 2021")
    assert [after(hours=12), after(hours=12), after(hours=24)] == [[], ["ann"], []]


def test_the_link_in_a_mail_turns_it_off_only_by_its_button(cast, after, mailoutbox):
    assigned(cast)
    after(minutes=3)
    link = mailoutbox[0].body.split()[-1]
    assert Client().get(link).status_code == 200
    assert Client().post(link[:-3] + "/").status_code == 404
    assert pace_of(cast.ann) == "prompt"
    assert "Mail is off" in Client().post(link, follow=True).text
    assert (pace_of(cast.ann), pace_of(cast.bob)) == ("none", "prompt")


@pytest.mark.parametrize(
    ("model", "change"),
    [
        (User, {"is_active": False}),
        (User, {"is_active": False, "is_fictional": True}),
        (User, {"email_is_unproven": True}),
        (Member, {"retired_at": timezone.now()}),
        (Review, {"example": "practice"}),
        (Review, {"deleted_at": timezone.now()}),
    ],
)
def test_no_mail_goes_to_those_who_are_gone_or_about_examples_and_deleted_reviews(cast, after, model, change):
    assigned(cast)
    refresh()
    model.objects.update(**change)
    assert after(minutes=3) == []


def test_no_mail_goes_where_it_is_not_set_up(cast, after, settings):
    settings.SENDS_MAIL = False
    assigned(cast)
    assert after(minutes=3) == []


def test_mail_waits_for_a_server_that_is_down(cast, after, monkeypatch):
    def down(self):
        raise ConnectionRefusedError

    assigned(cast)
    with monkeypatch.context() as broken:
        broken.setattr(EmailBackend, "open", down)
        assert [after(minutes=3), after(days=1)] == [[], []]
    assert [after(minutes=6), after(hours=1)] == [["ann", "bob"], []]


def test_a_refused_address_holds_up_nobody_else(cast, after, monkeypatch):
    send = EmailBackend.send_messages

    def refuse_ann(self, messages):
        if messages[0].to == [cast.ann.email]:
            raise smtplib.SMTPRecipientsRefused({})
        return send(self, messages)

    assigned(cast)
    with monkeypatch.context() as broken:
        broken.setattr(EmailBackend, "send_messages", refuse_ann)
        assert after(minutes=3) == ["bob"]
    assert [after(minutes=30), after(minutes=31)] == [[], ["ann"]]


def test_a_worker_that_dies_as_it_sends_is_followed_by_a_copy_with_the_same_id(cast, after, monkeypatch, mailoutbox):
    send = EmailBackend.send_messages

    def send_and_die(self, messages):
        send(self, messages)
        raise SystemExit

    assigned(cast)
    with monkeypatch.context() as broken:
        broken.setattr(EmailBackend, "send_messages", send_and_die)
        with pytest.raises(SystemExit):
            after(minutes=3)
    assert [after(minutes=1), after(minutes=5)] == [["bob"], ["ann"]]
    first, bobs, copy = (each.message()["Message-ID"] for each in mailoutbox)
    assert first == copy != bobs


def test_typed_text_cannot_add_a_header(cast, after, mailoutbox):
    assigned(cast, "Ö <b>&\r\nBcc: x@example.org\u2028\x85y")
    assert after(minutes=3) == ["ann", "bob"]
    assert mailoutbox[0].subject == "[Concord] Assigned to you: Ö <b>& Bcc: x@example.org y (PROBAST)"
    assert "Bcc" not in mailoutbox[0].message()
    assert "<b>&" in mailoutbox[0].body


def test_no_notice_or_mail_holds_or_depends_on_a_blind_answer(cast, after, mailoutbox):
    scene, seen = Scene(cast), []
    set_due_dates(cast.review, dict.fromkeys(stage_titles(cast.review), timezone.localdate()), by=cast.lead)
    for variant in (0, 1):
        with undone():
            scene.answer_blind(variant)
            mailoutbox.clear()
            assert {"ann", "bob", "third"} <= set(after(minutes=3))
            stored = str(list(Notice.objects.values())) + "".join(each.subject + each.body for each in mailoutbox)
            assert not [each for each in ["Blindmark", *scene.markers.values()] if each in stored]
            seen.append(sorted((each.member_id, str(each)) for each in Notice.objects.standing()))
    assert seen[0] == seen[1]
