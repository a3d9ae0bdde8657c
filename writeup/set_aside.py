"""The reports that were read and not included: those excluded, those awaiting classification, and ongoing studies."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import NamedTuple

from exports.table import Cell, Note, Table
from reviews.models import Review
from screening.blinding import visible_steps
from screening.flow import Box
from screening.flow_counting import fates_of, settings_of, typed_of
from screening.models import Case, Step
from screening.rules import Stage
from studies.adding import citation_of
from studies.labels import suggest_label
from studies.names import fold, in_order

_DECISIONS = (Step.Kind.PROPOSE, Step.Kind.SETTLE, Step.Kind.DECIDE, Step.Kind.OVERRULE, Step.Kind.IMPORT)


class SetAside(NamedTuple):
    label: str
    citation: str
    why: str
    note: str
    how: str


class Listing(NamedTuple):
    reports: list[SetAside]
    notes: list[Note]


def _listing(review: Review, boxes: Collection[Box]) -> Listing:
    fates, reports = fates_of(review), review.reports.defer("abstract").in_bulk()
    studies = dict(review.studies.values_list("pk", "label"))
    cases = Case.objects.at(review, Stage.FULL_TEXTS)
    steps = visible_steps(None).filter(case__in=cases, kind__in=_DECISIONS).exclude(text="")
    columns = steps.values_list("case__record", "text", "choice", "reason", "case__outcome", "case__reason")
    texts = {row[0]: row[1] for row in columns if row[2:4] == row[4:]}
    chosen = [(each, reports[each.report]) for each in fates.reports if each.box in boxes and each.report in reports]
    names = [suggest_label(citation_of(report)) or "Untitled" for _, report in chosen]
    shared = Counter(fold(name) for name, (fate, _) in zip(names, chosen, strict=True) if not fate.study)
    taken, found = set(map(fold, studies.values())), []
    for name, (fate, report) in zip(names, chosen, strict=True):
        if fate.study:
            found.append(SetAside(studies[fate.study], str(report), fate.reason, "", "During data extraction"))
            continue
        label = _free(name, taken) if shared[fold(name)] > 1 or fold(name) in taken else name
        why = fate.reason or ("Ongoing" if fate.box is Box.ONGOING else "Awaiting classification")
        found.append(SetAside(label, str(report), why, texts.get(fate.record or 0, ""), Case.How(fate.how).label))
    notes = [Note(f"Source: {review.source}")] if review.source else []
    if (typed := typed_of(settings_of(review))) and typed.studies is not None:
        notes.insert(0, Note("The full texts were decided elsewhere. Only those that are stored here are listed."))
    return Listing(sorted(found, key=lambda each: in_order(each.label)), notes)


def _free(name: str, taken: set[str]) -> str:
    """With a letter, as in "Alder 2013a". An included study's bare label stands for its "a"."""
    at = int(fold(name) in taken)
    while fold(label := name + (chr(ord("a") + at) if at < 26 else f" ({at + 1})")) in taken:
        at += 1
    taken.add(fold(label))
    return label


def excluded(review: Review) -> Listing:
    return _listing(review, [Box.EXCLUDED])


def awaiting(review: Review) -> Listing:
    return _listing(review, [Box.AWAITING, Box.ONGOING])


def _table(name: str, title: str, why: str, listing: Listing) -> Table:
    head = [Cell(each) for each in ("Study", "Citation", why, "Note", "Decided")]
    return Table(name, title, [head], listing.reports, notes=listing.notes, prose=True)


def excluded_table(listing: Listing) -> Table:
    return _table("excluded-studies", "Excluded studies", "Reason for exclusion", listing)


def awaiting_table(listing: Listing, contacts: Mapping[str, str]) -> Table:
    """`contacts` says, by citation, how contact with the authors went."""
    table = _table("awaiting-classification", "Studies awaiting classification, and ongoing", "Status", listing)
    if not any(each.citation in contacts for each in listing.reports):
        return table
    rows = [(*each, contacts.get(each.citation, "")) for each in listing.reports]
    return replace(table, head=[[*table.head[0], Cell("Author contact")]], rows=rows)
