"""The selection of `depression-relapse`: its full texts as records with imported decisions, and typed counts before."""

import hashlib
import random
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import msgspec
from django.core.files.base import ContentFile
from msgspec import Struct

from correspondence.marking import mark_report
from correspondence.recording import give_up, log
from correspondence.threads import Kind
from references.entry import Entry
from references.models import Record, Report
from references.models.records import COLUMNS
from references.models.searches import Arm
from references.preview import preview_of
from references.readers.reading import Reading
from references.writers import to_ris
from reviewapp.examples.answers import read_toml
from reviews.bulk import insert_rows
from reviews.models import Review, User
from screening.flow_settings import set_flow
from screening.flow_typed import Typed, TypedArm
from screening.following import follow
from screening.importing import impose
from screening.models import Plan
from screening.rules import Ballot, Choice, Stage
from studies.adding import citation_of


class _FullText(Struct, forbid_unknown_fields=True):
    entry: Entry
    outcome: Choice
    reason: str = ""
    note: str = ""
    unanswered_requests: int = 0  # To its authors. The review gives no dates.
    report: int | None = None  # An included one has its report already.


class _File(Struct, forbid_unknown_fields=True):
    sources: list[tuple[str, str, int]]
    duplicates: int
    sought: int
    found_by_citation: str
    reasons: list[str]
    set_aside: list[_FullText]


def add_screening(review: Review, path: Path, lead: User) -> None:
    """The included studies are there already."""
    data = msgspec.convert(read_toml(path), _File)
    reasons = {label: review.reasons.create(label=label, position=at).pk for at, label in enumerate(data.reasons)}
    cited = review.reports.filter(studies__label=data.found_by_citation)
    by_arm: dict[str, list[_FullText]] = {
        Arm.DATABASE: [*map(_included, review.reports.exclude(pk__in=cited).order_by("pk")), *data.set_aside],
        Arm.OTHER: [*map(_included, cited)],
    }
    full_texts: dict[int, _FullText] = {}
    for arm, source, _ in data.sources:
        records = _store(review, arm, source, [each.entry for each in by_arm[arm]], lead)
        full_texts |= dict(zip(records, by_arm[arm], strict=True))
    follow(review, Record.objects.of(review))
    titles, reports = (Plan.stored(review, stage) for stage in Stage)
    for case in titles.cases.select_related("record").order_by("pk"):
        each = full_texts[case.record_id]
        if each.report:  # Including the title then brings this case back, and makes no second report.
            reports.cases.create(record=case.record, report_id=each.report, lot=random.random(), is_active=False)
        impose(case, Ballot(Choice.INCLUDE), by=lead)
    for case in reports.cases.select_related("report"):
        each = full_texts[case.record_id]
        impose(case, Ballot(each.outcome, reasons.get(each.reason)), by=lead, text=each.note)
        if each.unanswered_requests and case.report:
            mark_report(case, by=lead)
            for _ in range(each.unanswered_requests):
                log(case.report, Kind.ATTEMPT, by=lead)
            give_up(case.report, by=lead)
    other = TypedArm([each for each in data.sources if each[0] == Arm.OTHER], sought=len(by_arm[Arm.OTHER]))
    sources = [each for each in data.sources if each[0] != Arm.OTHER]
    main = TypedArm(sources, data.duplicates, sought=data.sought - other.sought)
    set_flow(review, has_one_arm=True, typed=Typed(main, other), by=lead)


def _included(report: Report) -> _FullText:
    return _FullText(Entry(**asdict(citation_of(report))), Choice.INCLUDE, report=report.pk)


def _store(review: Review, arm: str, source: str, entries: Sequence[Entry], lead: User) -> list[int]:
    """As an import would leave them, with the file that it would have read. No worker need be running."""
    content = b"".join(to_ris(entries))
    search = review.searches.create(
        state="imported",
        source=source,
        arm=arm,
        name="full-texts.ris",
        file=ContentFile(content, name="full-texts.ris"),
        digest=hashlib.sha256(content).hexdigest(),
        preview=msgspec.to_builtins(preview_of(Reading("RIS", list(entries)))),
        added_by=lead,
    )
    rows = [(search.pk, position, *msgspec.structs.astuple(entry)) for position, entry in enumerate(entries, 1)]
    insert_rows(Record, ["search", "position", *COLUMNS], rows)
    return list(search.records.order_by("position").values_list("pk", flat=True))
