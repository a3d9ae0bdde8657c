"""The index tests in a study's outline. They belong to the review, so each change locks it."""

from collections.abc import Sequence

from django.db import transaction

from consensus.outlining import add_evaluations, describe_evaluation
from consensus.staleness import check_unchanged, evaluation_as_shown
from reviews.locking import lock as lock_review
from reviews.models import Member
from reviews.refusal import Refused
from studies import outline
from studies.kinds import EvaluationKind
from studies.models import Evaluation, Study
from studies.names import fold


@transaction.atomic
def add_tests(study: Study, *, by: Member, names: Sequence[str], sample: str = "") -> list[Evaluation]:
    """Those that the study has already are left as they are, since both reviewers may list them at once."""
    lock_review(study.review)
    present = study.evaluations.current().filter(kind=EvaluationKind.ACCURACY)
    listed = {each.model_id for each in present if fold(each.cohort) == fold(sample)}
    tests = dict.fromkeys(outline.test_named(study.review, name) for name in names)
    new = [test for test in tests if test.pk not in listed]
    return add_evaluations(study, by=by, models=new, kinds=[EvaluationKind.ACCURACY], cohort=sample) if new else []


@transaction.atomic
def edit_test(
    evaluation: Evaluation, *, by: Member, name: str, cohort: str, everywhere: bool, seen: dict[str, str]
) -> None:
    """Unless the test is renamed everywhere, another name makes this the evaluation of another test."""
    review = evaluation.study.review
    lock_review(review)
    check_unchanged(seen, evaluation_as_shown(Evaluation.objects.select_related("model").get(pk=evaluation.pk)))
    test = evaluation.model
    if everywhere:
        if any(fold(other.name) == fold(name) for other in outline.index_tests(review).exclude(pk=test.pk)):
            raise Refused(f"The review already has an index test called “{name}”. Change to it one study at a time.")
    else:
        test = outline.test_named(review, name)
    describe_evaluation(evaluation, by=by, model=test, name=name, cohort=cohort)
