from datetime import date, timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from notices.due_dates import due_days, set_due_dates
from notices.mailing import mail_notices
from notices.models import Notice
from tests.cast import client_of
from tests.consensus.play import hand_in
from tests.notices.play import assigned, refresh, told
from tests.screening.play import add_cases, both_vote


def post(cast, **data):
    return client_of(cast.lead).post(reverse("notices:due_dates", args=[cast.review.slug]), data)


def test_a_lead_sets_and_removes_a_date_and_the_history_says_so(cast):
    post(cast, charms="2031-05-01", abstracts="2031-02-01")
    post(cast, **{"initial-abstracts": "2031-02-01", "abstracts": ""})
    assert due_days(cast.review) == {"charms": date(2031, 5, 1)}
    event = cast.review.events.last()
    assert (event.text, event.before) == ("removed the due date for Titles and abstracts", "1 February 2031")
    page = client_of(cast.lead).get(reverse("notices:due_dates", args=[cast.review.slug])).text
    assert page.count('name="initial-charms" value="2031-05-01"') == page.count('name="initial-charms"') == 1


@pytest.mark.parametrize(("typed", "cause"), [("2031-02-30", "a real date"), ("0001-01-01", "a year from 2000")])
def test_a_bad_date_is_named_and_nothing_is_saved(cast, typed, cause):
    page = post(cast, charms=typed, probast="2031-05-01").text
    assert cause in page
    assert 'value="2031-05-01"' in page
    assert not due_days(cast.review)


@pytest.mark.parametrize("view", ["overview", "my_work"])
def test_pages_show_how_each_date_stands(cast, later, view):
    assigned(cast)
    both_vote(cast, add_cases(cast, 1)[0], "exclude")
    today, day = timezone.localdate(), timedelta(days=1)
    set_due_dates(cast.review, {"abstracts": today, "charms": today + 5 * day, "probast": today - day}, by=cast.lead)
    page = client_of(cast.ann).get(reverse(view, args=[cast.review.slug]))
    assert [each.standing for each in page.context["deadlines"]] == ["Done", "In 5 days", "1 day overdue"]
    assert "1 day overdue" in page.text


def test_only_those_with_work_left_are_reminded_before_and_after(cast, mailing, later, mailoutbox):
    assignment, evaluation = assigned(cast)
    hand_in(assignment, cast.bob, evaluation, q1_1="yes")
    due = timezone.localdate() + timedelta(days=5)
    set_due_dates(cast.review, {"probast": due, "charms": due}, by=cast.lead)
    told(cast.ann)
    reminded = []
    for day in range(-4, 9):
        later(days=1)
        refresh()
        mailoutbox.clear()
        mail_notices()
        reminded += [(day, each.subject.split()[2]) for each in mailoutbox if "Reminder" in each.subject]
    assert reminded == [(-3, "Due"), (0, "Due"), (1, "Overdue"), (8, "Overdue")]
    assert [each.member.user for each in Notice.objects.standing().filter(kind="due")] == [cast.ann]
    hand_in(assignment, cast.ann, evaluation, q1_1="yes")
    assert told(cast.ann) == []
