"""Importing a spreadsheet of PROBAST answers, a study to a row: from the file's bytes to the commit."""

from collections.abc import Iterator
from random import Random
from time import perf_counter

from benchmarks.figures import Figure
from exports.excel_writer import to_excel
from exports.table import tidy_table
from intake.reading.applying import apply
from intake.reading.book import read_book
from intake.reading.proposing import propose
from intake.storing import store
from intake.uploading import forms_on_offer
from probast.definition import PROBAST
from reviews.models import Review, Role, User
from studies.kinds import EvaluationKind
from tests.installation import Installation

ROWS, TARGET_MS, RUNS = 500, 5000, 3


def _workbook(rows: int, seed: int) -> bytes:
    random = Random(seed)
    items = [item for item in PROBAST.items_for(EvaluationKind.DEVELOPMENT) if item.options]
    body = [
        [f"Fictional{row} 2020", "Development", *(random.choice(item.options).label for item in items)]
        for row in range(rows)
    ]
    return to_excel([tidy_table("ratings", "Ratings", ["Study", "Type", *(item.key for item in items)], body)])


def _import_ms(review: Review, content: bytes, by: User, reviewer: User | None = None) -> float:
    start = perf_counter()
    book, forms = read_book("ratings.xlsx", content), forms_on_offer(review)
    store(review, apply(book, propose(book, forms), forms), by=by, reviewer=reviewer)
    return (perf_counter() - start) * 1000


def run(installation: Installation, scale: int) -> Iterator[Figure]:
    rows, target = ROWS * scale, TARGET_MS * scale
    lead, other = (User.objects.create(email=f"{name}@example.org", name=name) for name in ("importer", "colleague"))
    first = _workbook(rows, 1)
    reviews = [Review.objects.create(slug=f"imported-{number}", title="Fictional") for number in range(RUNS + 1)]
    for review in reviews:
        review.members.create(user=lead, role=Role.LEAD)
        review.members.create(user=other, role=Role.REVIEWER)
    paired = reviews.pop()
    yield Figure(f"{rows} rows as agreed data", [_import_ms(each, first, lead) for each in reviews], target)
    yield Figure("The same file again", [_import_ms(each, first, lead) for each in reviews], target)
    yield Figure("As one reviewer's sheets", [_import_ms(paired, first, lead, lead)], target)
    compared = f"{rows // 10} of them as the second reviewer's, which compares each pair"
    yield Figure(compared, [_import_ms(paired, _workbook(rows // 10, 2), lead, other)], None)
