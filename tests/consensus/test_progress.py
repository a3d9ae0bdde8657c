import pytest

from consensus.assigning import assign
from consensus.deciding import refer_the_rest
from consensus.importing import import_agreed
from consensus.modes import Mode, Team
from consensus.outlining import add_evaluations
from consensus.progress import Stage, progress_of, tasks_for
from consensus.topics import Action
from reviews.team import remove_member
from tests.consensus.play import VALIDATION, give, hand_in, last_round, make_study, member, save, settle, sheet_of, sign

pytestmark = pytest.mark.usefixtures("toy")


def standing(cast):
    (study,) = progress_of(cast.review)
    return study.forms["toy"].stage, {(task.who.split()[0], task.verb) for task in study.tasks}


def test_each_stage_names_who_is_holding_it_up(cast):
    study, (evaluation,) = make_study(cast)
    assert standing(cast) == (Stage.NOT_ASSIGNED, set())
    assignment = give(cast, study, "toy")
    assert standing(cast) == (Stage.ASSIGNED, {("Ann", "Fill in"), ("Bob", "Fill in")})
    save(sheet_of(assignment, cast.bob), evaluation, size=10)
    hand_in(assignment, cast.ann, evaluation, size=100)
    assert standing(cast) == (Stage.IN_PROGRESS, {("Bob", "Continue")})
    hand_in(assignment, cast.bob, evaluation)
    assert standing(cast) == (Stage.RECONCILING, {("Ann", "Reconcile"), ("Bob", "Reconcile")})
    settle(last_round(assignment), cast.ann, "size", Action.FIRST)
    assert standing(cast) == (Stage.AWAITING_SIGN_OFF, {("Bob", "Sign off")})
    sign(last_round(assignment), cast.bob)
    assert standing(cast) == (Stage.AGREED, set())


def test_an_unoutlined_study_waits_for_its_outline_before_any_sheet(cast):
    give(cast, make_study(cast, kinds=())[0], "toy")
    assert standing(cast)[1] == {("Ann", "Outline"), ("Bob", "Outline")}


def test_a_checker_has_nothing_to_do_until_the_reviewer_submits(cast):
    study, (evaluation,) = make_study(cast)
    assignment = give(cast, study, "toy", Mode.CHECKED)
    assert standing(cast)[1] == {("Ann", "Fill in")}
    hand_in(assignment, cast.ann, evaluation, size=100)
    assert standing(cast)[1] == {("Bob", "Check")}


def test_a_referral_with_no_third_reviewer_points_the_lead_to_reassign(cast):
    study, (evaluation,) = make_study(cast)
    assignment = assign(study, "toy", Team(Mode.DUAL, cast.ann, cast.bob), by=cast.lead)
    hand_in(assignment, cast.ann, evaluation, size=100)
    hand_in(assignment, cast.bob, evaluation, size=10)
    refer_the_rest(last_round(assignment), by=cast.ann, reason="We cannot tell")
    (task,) = progress_of(cast.review)[0].tasks
    assert task.is_stuck
    assert task.remedy_url.endswith(f"/forms/{assignment.pk}/reassign/")


def test_a_leavers_task_points_the_lead_to_a_handover(cast):
    give(cast, make_study(cast)[0], "toy")
    remove_member(member(cast.review, cast.bob), by=cast.lead)
    (task,) = [task for task in progress_of(cast.review)[0].tasks if task.is_stuck]
    assert task.remedy_url.endswith(f"/hand-over/{cast.bob.pk}/")


def test_started_work_comes_before_new_work(cast):
    give(cast, make_study(cast, "A")[0], "toy")
    study, (evaluation,) = make_study(cast, "B")
    save(sheet_of(give(cast, study, "toy"), cast.ann), evaluation, size=10)
    tasks = tasks_for(member(cast.review, cast.ann), progress_of(cast.review))
    assert [task.study.label for task in tasks] == ["B", "A"]


def test_a_new_evaluation_of_an_imported_study_asks_a_lead_for_a_reviewer(cast):
    study, (evaluation,) = make_study(cast)
    assignment = import_agreed(study, "toy", {}, by=cast.lead)
    add_evaluations(study, by=member(cast.review, cast.lead), models=[evaluation.model], kinds=[VALIDATION])
    (task,) = progress_of(cast.review)[0].tasks
    assert (task.is_stuck, task.remedy) == (True, "Name a reviewer")
    assert task.remedy_url.endswith(f"/forms/{assignment.pk}/reassign/")
