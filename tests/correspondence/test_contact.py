import io
import zipfile
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from consensus.models import Sheet
from consensus.modes import Mode
from correspondence.marking import mark_item
from correspondence.models import Entry, Mark
from correspondence.recording import add_question, give_up, log, name_contact, undo
from correspondence.threads import Kind, Standing, thread_of, threads_of
from designer.edits import retire_item
from notices.models import Notice
from notices.raising import raise_notices
from references.models import Report
from reviews.erasing import erase_expired_reviews
from reviews.models import Review
from reviews.refusal import Refused
from reviews.team import remove_member
from studies.adding import add_study
from studies.excluding import exclude_study
from studies.linking import join_report, split_report
from tests.cast import client_of
from tests.consensus.play import NOT_REPORTED, give, hand_in, make_study, member, sheet_of
from tests.designer.play import amend
from tests.screening.play import add_cases, both_vote, decide, full_text_of
from writeup.catalogue import EXPORTS
from writeup.deposit.packing import deposit_of
from writeup.export import CSV, TXT, write
from writeup.material import Material

pytestmark = pytest.mark.django_db
ITEM, SECRET = "missing_amount", "How many were lost?"


def exported(cast, name, format=CSV):
    return write(EXPORTS[name], Material(cast.review), format).content.decode()


def marked(cast, mode=Mode.DUAL):
    study, [evaluation] = make_study(cast)
    charms = give(cast, study, "charms", mode)
    url = reverse("correspondence:mark_on_sheet", args=[cast.review.slug, sheet_of(charms, cast.ann).pk])
    reply = client_of(cast.ann).post(url, {"evaluations": evaluation.pk, "item": ITEM, "text": SECRET})
    assert reply.status_code == 204
    return study, evaluation, charms


def test_a_blind_mark_and_its_log_change_nothing_that_others_see(cast):
    study, evaluation, charms = marked(cast)
    name_contact(study, by=cast.ann, name="Dr Fictional", address="fictional@example.org")
    undo(study, by=cast.ann, entry=log(study, Kind.REPLY, by=cast.ann).pk)
    log(study, Kind.ATTEMPT, by=cast.ann, remind_on=timezone.localdate())
    url = thread_of(study, cast.ann).url
    assert SECRET in client_of(cast.ann).get(url).context["draft"].body
    for other in (cast.bob, cast.lead):
        assert threads_of(cast.review, other) == []
        page = client_of(other).get(url).text
        assert SECRET not in page
        assert "Dr Fictional" not in page
    assert study.label not in exported(cast, "author-contact")

    mark_item(charms, by=cast.bob, sheet=sheet_of(charms, cast.bob), evaluations=[evaluation.pk], item=ITEM)
    for user in (cast.ann, cast.bob):
        hand_in(charms, user, evaluation, missing_amount=NOT_REPORTED)
    [question] = thread_of(study, cast.lead).questions
    assert (question.text, question.status) == (SECRET, "Asked")
    assert "Authors contacted once; no reply yet." in exported(cast, "characteristics")


def test_a_mark_comes_off_until_it_has_been_asked(cast):
    study, evaluation, charms = marked(cast)
    place = {"by": cast.ann, "sheet": sheet_of(charms, cast.ann), "evaluations": [evaluation.pk], "item": ITEM}
    attempt = log(study, Kind.ATTEMPT, by=cast.ann)
    with pytest.raises(Refused, match="have been asked"):
        mark_item(charms, is_on=False, **place)
    undo(study, by=cast.ann, entry=attempt.pk)
    mark_item(charms, is_on=False, **place)
    assert thread_of(study, cast.ann).questions == []
    assert Entry.objects.count() == 2
    assert threads_of(cast.review, cast.bob) == []


def test_an_answer_is_entered_on_the_open_sheet_or_else_as_a_correction(cast):
    study, evaluation, charms = marked(cast, Mode.SINGLE)
    ann, thread = client_of(cast.ann), thread_of(study, cast.ann)
    press = {"action": "enter", "id": thread.marks[0].pk}
    address = ann.post(thread.url, press).url
    assert address.startswith(sheet_of(charms, cast.ann).get_absolute_url())
    assert f"authors={ITEM}" in address
    hand_in(charms, cast.ann, evaluation, missing_amount=NOT_REPORTED)
    assert ann.post(thread.url, press, follow=True).context["sheet"].kind == Sheet.Kind.PROPOSAL
    assert thread_of(study, None).questions[0].is_answered


def test_a_due_reminder_is_a_task_and_a_notice_and_passes_to_the_leads(cast):
    study, _ = make_study(cast)
    today, work = timezone.localdate(), reverse("my_work", args=[cast.review.slug])
    words = f"Write to the authors of {study}"
    log(study, Kind.ATTEMPT, by=cast.ann, remind_on=today + timedelta(days=1))
    assert words not in client_of(cast.ann).get(work).text
    log(study, Kind.REMINDER, by=cast.ann, remind_on=today)
    raise_notices(cast.review)
    assert words in client_of(cast.ann).get(work).text
    assert [(each.member.user, each.text) for each in Notice.objects.standing()] == [(cast.ann, words)]
    remove_member(member(cast.review, cast.ann), by=cast.lead)
    assert words in client_of(cast.lead).get(work).text
    log(study, Kind.REPLY, by=cast.lead)
    raise_notices(cast.review)
    assert not Notice.objects.standing()


def test_a_report_awaiting_classification_takes_its_log_to_the_tables_and_to_its_study(cast):
    case = both_vote(cast, full_text_of(cast, add_cases(cast, 1)[0]), "awaiting")
    ann = client_of(cast.ann)
    assert "Ask the authors" in ann.get(case.get_absolute_url()).text
    url = reverse("correspondence:mark_report", args=[cast.review.slug, case.pk])
    page = ann.post(url, {"text": "Is it x@example.org?"}).url
    ann.post(page, {"action": "contact", "contact-name": "Dr F", "contact-address": "Dr F <f@example.org>"})
    assert thread_of(case.report, None).contact.address == "f@example.org"
    for _ in range(3):
        ann.post(page, {"action": "attempt"})
    give_up(case.report, by=cast.ann)
    assert "Authors contacted 3 times; no reply received." in exported(cast, "awaiting-classification")
    assert "could not classify for further information, making 3 attempts" in exported(cast, "methods-text", TXT)
    deposit = zipfile.ZipFile(io.BytesIO(deposit_of(Material(cast.review)).content))
    for text in (exported(cast, "author-contact"), deposit.read("author-contact.csv").decode()):
        assert "No answer" in text
        assert "@" not in text
    decide(cast, case, cast.lead, "include", "They sent the paper")
    assert len(thread_of(cast.review.studies.get(), None).attempts) == 3


def test_a_log_follows_a_merge_and_a_split_survives_exclusion_and_is_erased_with_the_review(cast):
    kept, merged = (add_study(cast.review, label=each, reports=[Report(title=each)], by=cast.lead) for each in "AB")
    report = merged.reports.get()
    add_question(merged, by=cast.ann, text="Is there a protocol?")
    undo(merged, by=cast.ann, entry=log(merged, Kind.REPLY, by=cast.ann).pk)
    log(merged, Kind.ATTEMPT, by=cast.ann, remind_on=timezone.localdate())
    join_report(kept, report, source=merged, by=cast.lead)
    assert [(each.subject, each.standing) for each in threads_of(cast.review, None)] == [(kept, Standing.DUE)]
    split_report(kept, report, by=cast.lead)
    exclude_study(merged, reason="No model", by=cast.lead)
    assert [(each.subject, each.standing) for each in threads_of(cast.review, None)] == [(merged, Standing.EXCLUDED)]
    Review.objects.update(deleted_at=timezone.now() - timedelta(days=999))
    erase_expired_reviews()
    assert (Review.objects.count(), Entry.objects.count(), Mark.objects.count()) == (0, 0, 0)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"action": "attempt", "attempt-day": "2090-01-01"}, "to today"),
        ({"action": "reply", "reply-day": "2020-02-30"}, "real date"),
        ({"action": "contact", "contact-address": "nobody"}, "valid email"),
    ],
)
def test_bad_input_is_explained_and_stores_nothing(cast, typed, cause):
    study, _ = make_study(cast)
    assert cause in client_of(cast.ann).post(thread_of(study, None).url, typed).text
    assert not Entry.objects.exists()


def test_the_list_takes_no_more_queries_as_it_grows(cast):
    ann, counts = client_of(cast.ann), []
    for number in range(3):
        study, _ = make_study(cast, f"Fictional {number}")
        add_question(study, by=cast.ann, text="Why?")
        log(study, Kind.ATTEMPT, by=cast.ann, remind_on=timezone.localdate())
        with CaptureQueriesContext(connection) as queries:
            ann.get(reverse("correspondence:contacts", args=[cast.review.slug]))
        counts.append(len(queries))
    assert counts[1] == counts[2]


def test_entering_the_answer_to_a_retired_item_says_that_it_is_retired(cast):
    study, _, _ = marked(cast, Mode.SINGLE)
    amend(cast, retire_item, ITEM, form="charms")
    thread = thread_of(study, cast.ann)
    page = client_of(cast.ann).post(thread.url, {"action": "enter", "id": thread.marks[0].pk}, follow=True)
    assert "retired this item" in page.content.decode()
