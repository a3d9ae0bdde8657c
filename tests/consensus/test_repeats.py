"""One request that arrives twice at once, as from a double click, and forms sent from a tab that is out of date."""

from functools import partial

import pytest
from django.contrib.messages import get_messages
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from consensus.models import Comment, Row, Sheet
from consensus.reconciling import revision_of
from consensus.topics import Action
from screening.models import Step
from tests.cast import client_of, make_cast
from tests.consensus import play
from tests.reviews.racing import race
from tests.screening.play import add_cases, both_vote


@pytest.fixture
def cast(transactional_db):
    return make_cast()


def url(name, *args):
    return reverse(name, args=["trial-run", *(getattr(each, "pk", each) for each in args)])


def twice(user, address, data=dict):
    """Both replies. `data` may be a function, for what can be read only once."""
    posts = [partial(client_of(user).post, address, data() if callable(data) else data) for _ in range(2)]
    return race(*posts)


def said(replies):
    return " ".join(each.text + " ".join(map(str, get_messages(each.wsgi_request))) for each in replies)


def assigned(cast, key="probast"):
    study, (evaluation,) = play.make_study(cast)
    return play.give(cast, study, key), evaluation


def differing(cast):
    assignment, evaluation = assigned(cast)
    play.hand_in(assignment, cast.ann, evaluation, q1_1="yes")
    play.hand_in(assignment, cast.bob, evaluation, q1_1="no")
    round_ = play.last_round(assignment)
    return round_, f"{play.topic_on(round_, 'q1_1').key}@0"


def test_a_sheet_is_submitted_once(cast):
    sheet = play.sheet_of(assigned(cast)[0], cast.ann)
    assert "This sheet is submitted" in said(twice(cast.ann, url("consensus:submit", sheet)))
    assert cast.review.events.filter(text__startswith="submitted").count() == 1


def test_a_decision_a_comment_and_a_sign_off_are_each_recorded_once(cast):
    round_, topic = differing(cast)
    replies = twice(cast.ann, url("consensus:comment", round_), {"topics": topic, "reason": "See page 3"})
    replies += twice(cast.ann, url("consensus:decide", round_), {"topics": topic, "action": "first"})
    assert {each.status_code for each in replies} == {302}
    replies = twice(cast.bob, url("consensus:sign_off", round_), {"revision": revision_of(round_)})
    assert "has already done that" in said(replies)
    assert Comment.objects.count() == round_.decisions.count() == Sheet.objects.filter(kind="agreed").count() == 1


def test_a_decision_that_ends_the_round_can_arrive_twice(cast):
    round_, _ = differing(cast)
    play.settle(round_, cast.ann, "q1_1", Action.REFER, "We cannot tell")
    data = {"topics": f"{play.topic_on(round_, 'q1_1').key}@1", "action": "first", "reason": "Page 3"}
    assert [each.status_code for each in twice(cast.third, url("consensus:decide", round_), data)] == [302, 302]
    round_.refresh_from_db()
    assert (round_.state, round_.decisions.count()) == ("agreed", 2)


def test_a_row_is_added_once(cast):
    assignment, evaluation = assigned(cast, "charms")
    data = {"evaluation": evaluation.pk, "section": "predictors", "slot": "0123456789ab"}
    replies = twice(cast.ann, url("consensus:add_row", play.sheet_of(assignment, cast.ann)), data)
    assert [each.status_code for each in replies] == [200, 200]
    assert Row.objects.count() == 1


def test_a_study_and_an_evaluation_are_each_added_once(cast):
    data = {"label": "Fictional 2021", "reports-TOTAL_FORMS": 0, "reports-INITIAL_FORMS": 0}
    assert "already in the review" in said(twice(cast.lead, url("studies:add"), data))
    study = cast.review.studies.get()
    assert "already" in said(twice(cast.lead, url("consensus:outline", study), {"work": "developed", "names": "A"}))
    assert study.evaluations.count() == 1


def test_a_file_is_uploaded_once(cast):
    def data():
        return {"files": SimpleUploadedFile("a.ris", b"TY  - JOUR\nTI  - A fictional paper\nER  - \n")}

    assert "already here" in said(twice(cast.lead, url("references:upload"), data))
    assert cast.review.searches.count() == 1


def test_a_vote_and_a_vote_that_came_too_late_are_each_recorded_once(cast):
    fresh, full = add_cases(cast, 2)
    both_vote(cast, full, "exclude")
    for case in (fresh, full):
        twice(cast.spare, url("screening:turn", "abstracts"), {"case": case.pk, "ballot": "include", "want": 0})
    assert list(Step.objects.filter(by=cast.spare).order_by("pk").values_list("kind", flat=True)) == ["vote", "spare"]


def seen_in(reply):
    assert 'name="seen"' in reply.text
    return {"seen": reply.context["form"]["seen"].value()}


def test_a_stale_tab_is_shown_an_evaluations_new_name_before_it_can_replace_it(cast):
    _, evaluation = assigned(cast)
    address, ann = url("consensus:edit_evaluation", evaluation), client_of(cast.ann)
    seen = seen_in(ann.get(address))
    client_of(cast.bob).post(address, seen | {"name": "Bob’s score"})
    reply = ann.post(address, seen | {"name": "Ann’s score"})
    assert "This now reads “Bob’s score”" in reply.text
    assert evaluation.study.evaluations.get().model.name == "Bob’s score"
    ann.post(address, seen_in(reply) | {"name": "Ann’s score"})
    assert evaluation.study.evaluations.get().model.name == "Ann’s score"


def test_a_stale_tab_cannot_undo_a_reassignment_unnoticed(cast):
    assignment, _ = assigned(cast)
    address, lead = url("consensus:reassign", assignment), client_of(cast.lead)
    team = seen_in(lead.get(address)) | {"mode": "dual", "first": cast.ann.pk, "reason": "Leave"}
    lead.post(address, team | {"second": cast.spare.pk})
    reply = lead.post(address, team | {"second": cast.bob.pk})
    assert f"This now reads “{cast.spare}”" in reply.text
    assert play.last_round(assignment).second == cast.spare
    lead.post(address, team | seen_in(reply) | {"second": cast.bob.pk})
    assert play.last_round(assignment).second == cast.bob


def test_a_form_is_started_again_once(cast):
    assignment, _ = assigned(cast)
    address = url("consensus:reassign", assignment)
    data = {"mode": "single", "first": cast.ann.pk, "reason": "Wrong paper", "start_again": "on"}
    assert "Nothing was saved" in said(twice(cast.lead, address, data | seen_in(client_of(cast.lead).get(address))))
    assert cast.review.events.filter(text__startswith="started").count() == 1
