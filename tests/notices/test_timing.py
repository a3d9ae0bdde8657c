from datetime import UTC, date, datetime, timedelta

from hypothesis import given
from hypothesis import strategies as st

from notices.timing import is_digest_due, latest_reminder

START = datetime(2031, 1, 1, tzinfo=UTC)


@given(st.dates(date(2000, 1, 1), date(2099, 1, 1)), st.integers(-3, 400))
def test_from_three_days_before_there_has_been_a_reminder_within_the_week(due, late):
    today = due + timedelta(days=late)
    day = latest_reminder(due, today).date()
    assert 0 <= (today - day).days < 7
    assert latest_reminder(due, day).date() == day


@given(st.lists(st.integers(0, 5 * 24 * 60), min_size=1))
def test_however_the_worker_wakes_there_is_at_most_one_digest_between_mornings(minutes):
    sent = [START - timedelta(days=9)]
    for now in (START + timedelta(minutes=each) for each in sorted(minutes)):
        if is_digest_due(waiting_since=sent[0], mailed_at=sent[-1], now=now):
            sent.append(now)
    mornings = [(each - timedelta(hours=7)).date() for each in sent]
    assert 1 < len(mornings) == len(set(mornings))
