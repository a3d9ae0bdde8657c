from collections.abc import Sequence

from django.db import transaction

from references.models import Report
from reviews.history import record
from reviews.models import Review, User
from studies.models import Study


@transaction.atomic
def add_study(review: Review, *, label: str, reports: Sequence[Report], by: User | None) -> Study:
    study = review.studies.create(label=label)
    for report in reports:
        report.review = review
        report.save()
    study.reports.add(*reports)
    record(review, by, f"added the study {label}", about=study)
    return study
