from datetime import timedelta

import pytest
from django.utils import timezone

from reviewapp import schedule
from reviews.models import Routine


@pytest.fixture
def hourly(db, monkeypatch):
    return lambda *functions: monkeypatch.setattr(schedule, "ROUTINES", dict.fromkeys(functions, timedelta(hours=1)))


def test_a_routine_runs_when_due_and_only_once_after_a_long_sleep(hourly):
    calls = []
    hourly(lambda: calls.append("ran"))
    schedule.run_due_routines()
    schedule.run_due_routines()
    assert len(calls) == 1
    Routine.objects.update(due_at=timezone.now() - timedelta(days=7))
    schedule.run_due_routines()
    schedule.run_due_routines()
    assert len(calls) == 2


def test_of_two_workers_that_both_find_a_routine_due_one_runs_it(hourly, monkeypatch):
    calls, read = [], Routine.objects.get_or_create
    hourly(lambda: calls.append("ran"))

    def overtaken(**lookup):
        found = read(**lookup)
        monkeypatch.setattr(Routine.objects, "get_or_create", read)
        schedule.run_due_routines()
        return found

    monkeypatch.setattr(Routine.objects, "get_or_create", overtaken)
    schedule.run_due_routines()
    assert len(calls) == 1


def test_a_routine_that_fails_is_logged_waits_its_turn_and_stops_no_other(hourly, caplog):
    def broken():
        raise KeyError

    calls = []
    hourly(broken, lambda: calls.append("ran"))
    schedule.run_due_routines()
    schedule.run_due_routines()
    assert (len(calls), sum("broken failed" in each for each in caplog.messages)) == (1, 1)
