"""Giving PDFs straight to a study."""

from collections.abc import Sequence
from typing import Any

from django.core.files import File
from django.db import transaction

from references import documents
from references.models import Report
from reviews.locking import lock
from reviews.models import User
from reviews.refusal import Refused
from studies.adding import add_report
from studies.models import Study


def add_pdfs(study: Study, files: Sequence["File[Any]"], *, by: User) -> list[str]:
    """They go to its first report. A study with none gets one, titled with its label. Returns messages."""
    if study.excluded_at:
        raise Refused("This study is excluded, so it cannot be changed.")
    if all(faults := [documents.fault_of(file) for file in files]):
        raise Refused(" ".join(faults) or "Choose at least one PDF.")
    with transaction.atomic():
        lock(study.review)
        if not study.reports.exists():
            add_report(study, Report(title=study.label), by=by)
    return documents.upload(study.review, files, report=study.reports.earliest("pk"), by=by)
