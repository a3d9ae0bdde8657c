"""Every record with what screening decided about it. A vote appears only once it is revealed."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import structs

from exports.table import Plain, Table, tidy_table
from references.browsing import entries_of
from references.entry import Entry
from references.models import Record
from reviews.models import Review, User
from screening.blinding import visible_votes
from screening.flow_counting import fates_of
from screening.models import Case
from screening.rules import Choice, Stage

_CITED = ("record_id", "title", "authors", "year", "journal", "volume", "issue", "pages", "doi", "pmid")
_OF_A_STAGE = ("outcome", "reason", "how", "votes", "notes")
COLUMNS = (
    *("source", "duplicate_of"),
    *(f"{stage}_{name}" for stage in ("abstract", "full_text") for name in _OF_A_STAGE),
    *("study", "excluded_in_extraction"),
)
Decisions = list[tuple[Entry, list[Plain]]]  # Each record, with a value for each of `COLUMNS`.


class _Vote(NamedTuple):
    vote: str
    note: str


def _stage(review: Review, stage: Stage, last: int) -> dict[int, list[Plain]]:
    cases = Case.objects.at(review, stage).filter(record__lte=last)
    reasons: dict[int | None, str] = dict(review.reasons.values_list("pk", "label"))
    people = {each.pk: str(each) for each in User.objects.filter(memberships__review=review)}
    choices, hows = {each.value: each.label for each in Choice}, dict(Case.How.choices)
    states, votes = dict(Case.State.choices), defaultdict(list)
    seats = visible_votes(None).filter(case__in=cases).order_by("pk")
    for case, reviewer, choice, reason, note in seats.values_list("case", "reviewer", "choice", "reason", "note"):
        name, why = people.get(reviewer, "A former member"), f" ({reasons[reason]})" if reason else ""
        votes[case].append(_Vote(f"{name}: {choices[choice]}{why}", note and f"{name}: {note}"))
    return {
        record: [
            choices.get(outcome) or states[state],
            reasons.get(reason),
            hows.get(how),
            "; ".join(each.vote for each in votes[pk]),
            "\n".join(each.note for each in votes[pk] if each.note),
        ]
        for pk, record, state, outcome, reason, how in cases.values_list(
            "pk", "record", "state", "outcome", "reason", "how"
        )
    }


def decisions(review: Review, most: int | None = None) -> Decisions:
    records = list(Record.objects.of(review).order_by("pk").values_list("pk", "search", "duplicate_of")[:most])
    sources = {pk: source or name for pk, source, name in review.searches.values_list("pk", "source", "name")}
    titles, full_texts = (_stage(review, stage, records[-1][0] if records else 0) for stage in Stage)
    fates, nothing = fates_of(review), [None] * len(_OF_A_STAGE)
    studies: dict[int | None, list[Plain]] = {
        each.record: ["; ".join(map(str, fates.studies_of[each.report])), each.reason if each.study else None]
        for each in fates.reports
    }
    values: dict[str, list[Plain]] = {
        str(pk): [
            *(sources[search], kept),
            *titles.get(pk, ["Duplicate", *nothing[1:]] if kept else nothing),
            *full_texts.get(pk, nothing),
            *studies.get(pk, [None, None]),
        ]
        for pk, search, kept in records
    }
    return [(entry, values[entry.record_id]) for entry in entries_of([pk for pk, _, _ in records])]


def table(found: Decisions) -> Table:
    rows = [[int(entry.record_id), *(getattr(entry, name) for name in _CITED[1:]), *values] for entry, values in found]
    return tidy_table("decisions", "Every record, with its screening decisions", [*_CITED, *COLUMNS], rows)


def entries(found: Decisions) -> Iterator[Entry]:
    """RIS has no tags for decisions, so they follow the record's own notes."""
    for entry, values in found:
        lines = [f"{name}: {value}" for name, value in zip(COLUMNS, values, strict=True) if value]
        yield structs.replace(entry, notes="\n".join(filter(None, [entry.notes, *lines])))
