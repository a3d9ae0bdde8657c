"""Which work counts, given the forms that a review uses and what each study's outline holds."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from consensus.models import Assignment
from consensus.versions import instruments_of
from reviews.models import Review
from reviews.refusal import Refused
from studies.kinds import EvaluationKind
from studies.models import Evaluation, Study


def kinds_in_use(review: Review) -> set[EvaluationKind]:
    """An evaluation of any other kind is kept, out of sight."""
    return {kind for each in instruments_of(review).values() for kind in each.form.kinds}


def assignments_in_use(study: Study) -> QuerySet[Assignment]:
    return study.assignments.filter(key__in=instruments_of(study.review))


def check_in_use(assignment: Assignment) -> None:
    if assignment.key not in instruments_of(assignment.study.review):
        raise Refused(
            f"This review does not use {assignment.instrument.form.title} at present. "
            "Its work is kept, and comes back if a lead chooses that form again."
        )


def studies_needing(review: Review, key: str) -> QuerySet[Study]:
    """The included studies that a form in use is asked of, as `Form.is_needed` has it."""
    studies, kinds = review.studies.included(), instruments_of(review)[key].form.kinds
    if not kinds or set(kinds) == kinds_in_use(review):
        return studies
    outline = Evaluation.objects.current().filter(study=OuterRef("pk"), kind__in=kinds_in_use(review))
    return studies.filter(Q(Exists(outline.filter(kind__in=kinds))) | ~Q(Exists(outline)))
