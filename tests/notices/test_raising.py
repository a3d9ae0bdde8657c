from django.utils import timezone

from consensus.assigning import assign, assign_all, reassign
from consensus.correcting import reopen
from consensus.models import Assignment
from consensus.modes import Mode, Team
from consensus.outlining import add_evaluations
from consensus.scope import Scope
from consensus.submitting import submit
from consensus.topics import Action
from notices import watching
from notices.models import Notice
from notices.reading import mark_read
from reviews.models import Event
from reviews.setup import create_review
from reviews.team import remove_member
from tests.consensus.play import DEVELOPMENT, give, last_round, make_study, member, save, settle, sign
from tests.notices.play import assigned, differing, refresh, told
from tests.screening.play import add_cases, both_vote, decide, refer, vote

STUDY = "Fictional 2020 (PROBAST)"


def test_the_pair_is_told_of_an_assignment_until_it_is_given_to_someone_else(cast):
    assignment, _ = assigned(cast)
    assert told(cast.ann) == told(cast.bob) == [f"Assigned to you: {STUDY}"]
    assert told(cast.third) == told(cast.lead) == []
    reassign(assignment, Team(Mode.DUAL, cast.spare, cast.bob, cast.third), by=cast.lead, reason="Away")
    assert (told(cast.ann), told(cast.spare)) == ([], [f"Assigned to you: {STUDY}"])


def test_a_lead_who_takes_a_study_is_not_told(cast):
    assign(make_study(cast)[0], "probast", Team(Mode.DUAL, cast.lead, cast.bob, None), by=cast.lead)
    assert (told(cast.lead), told(cast.bob)) == ([], [f"Assigned to you: {STUDY}"])


def test_two_hundred_studies_make_one_notice(cast):
    studies = [cast.review.studies.create(label=f"Fictional {number}") for number in range(200)]
    people = {"mode": Mode.DUAL, "first": cast.ann, "second": cast.bob}
    assign_all([Assignment(study=each, key="probast", **people) for each in studies], by=cast.lead)
    assert told(cast.ann) == ["Assigned to you: 200 studies (PROBAST)"]


def test_a_read_notice_is_new_again_for_another_study_but_not_for_an_outline(cast):
    study, _ = make_study(cast, kinds=())
    give(cast, study, "probast")
    refresh()
    mark_read(Notice.objects.of(cast.ann), shown_at=timezone.now())
    add_evaluations(study, by=member(cast.review, cast.bob), models=["Score"], kinds=[DEVELOPMENT])
    assert told(cast.ann)
    assert not Notice.objects.of(cast.ann).unread()
    assigned(cast, "Fictional 2021")
    refresh()
    assert Notice.objects.of(cast.ann).unread().get().text == "Fictional 2020, Fictional 2021 (PROBAST)"


def test_each_step_of_a_form_is_told_to_the_one_who_did_not_take_it(cast):
    assignment, evaluation = differing(cast)
    assert (told(cast.ann), told(cast.bob)) == ([f"Ready to reconcile: {STUDY}"], [])
    settle(last_round(assignment), cast.ann, "q1_1", Action.FIRST)
    assert (told(cast.ann), told(cast.bob)) == ([], [f"Waiting for your sign-off: {STUDY}"])
    sign(last_round(assignment), cast.bob)
    assert told(cast.bob) == []
    items = Scope({evaluation.pk: ["q1_1"]})
    draft = reopen(assignment, by=member(cast.review, cast.ann), items=items, reason="Misread")
    assert told(cast.ann) == []
    save(draft, evaluation, q1_1="no")
    submit(draft, by=cast.ann)
    assert (told(cast.ann), told(cast.bob)) == ([], [f"A correction to confirm: {STUDY}"])


def test_the_third_reviewer_is_told_of_a_referral(cast):
    settle(last_round(differing(cast)[0]), cast.ann, "q1_1", Action.REFER, "We cannot tell")
    assert told(cast.third) == [f"Referred to you: {STUDY}"]


def test_screening_is_told_to_all_but_the_importer_and_viewers(cast):
    add_cases(cast, 3)
    assert told(cast.ann) == ["Assigned to you: 3 records (Titles and abstracts)"]
    assert told(cast.lead) == told(cast.viewer) == []


def test_a_full_text_is_not_told_to_the_one_whose_vote_sent_it_forward(cast):
    both_vote(cast, add_cases(cast, 1)[0], "include")
    assert (told(cast.ann), told(cast.bob)) == (["Assigned to you: 1 record (Full texts)"], [])


def test_conflicts_proposals_and_referrals_in_screening_are_told(cast):
    proposed, referred = add_cases(cast, 2)
    for case in (proposed, referred):
        vote(cast, case, cast.ann, "include")
        vote(cast, case, cast.bob, "exclude")
    assert (told(cast.ann), told(cast.bob)) == (["Ready to reconcile: 2 records (Titles and abstracts)"], [])
    decide(cast, proposed, cast.ann, "include", "A model")
    refer(cast, referred, cast.ann)
    assert told(cast.ann) == []
    assert told(cast.bob) == ["Waiting for your sign-off: 1 record (Titles and abstracts)"]
    assert told(cast.third) == ["Referred to you: 1 record (Titles and abstracts)"]


def test_a_removed_member_loses_their_notices_at_once(cast):
    assigned(cast)
    refresh()
    remove_member(member(cast.review, cast.ann), by=cast.lead)
    assert not Notice.objects.of(cast.ann)


def test_only_a_changed_review_is_looked_at(cast, later, monkeypatch):
    create_review(lead=cast.outsider, title="Another review")
    told(cast.ann)
    looked = []
    monkeypatch.setattr(watching, "raise_notices", looked.append)
    refresh()
    assert looked == []
    assigned(cast)
    refresh()
    assert looked == [cast.review]


def test_a_change_that_commits_after_a_later_one_is_noticed(cast, later):
    other = create_review(lead=cast.outsider, title="Another review")
    told(cast.ann)
    last = Event.objects.last().pk
    other.events.create(pk=last + 1000, text="was quicker")
    refresh()
    assigned(cast)
    for number, event in enumerate(cast.review.events.filter(pk__gt=last), 1):
        cast.review.events.filter(pk=event.pk).update(id=last + number)
    assert told(cast.ann)


def test_a_look_that_fails_is_done_again(cast, later, monkeypatch):
    assigned(cast)
    with monkeypatch.context() as broken:
        broken.setattr(watching, "raise_notices", lambda review: 1 / 0)
        assert told(cast.ann) == []
    later(minutes=3)
    watching.refresh_notices()
    assert Notice.objects.of(cast.ann)
