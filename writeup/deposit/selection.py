"""A deposit's searches, records and screening. Votes are read through `screening.blinding`, as any member sees them."""

from collections.abc import Iterator

from django.db.models import Count
from msgspec import structs

from exports.table import Heading, Plain, as_cell
from references.models import Doubt, Record, Search
from references.models.searches import Arm
from references.writers import to_ris
from reviews.models import Review
from screening import flow_boxes
from screening.blinding import visible_steps, visible_votes
from screening.models import Case, Plan, Seat, Step
from screening.rules import Choice, Stage
from writeup import decisions
from writeup.deposit.datapackage import Column, Described
from writeup.deposit.privacy import without_addresses
from writeup.deposit.reading import coded, column, flag, key, link, person, read, time
from writeup.material import Material
from writeup.selection import FLOW

RECORDS, SEARCHES, CASES, REASONS = "search/records", "search/searches", "screening/outcomes", "screening/reasons"
REPORTS = "studies/reports"
CITATION = (
    column("title", "Its title"),
    column("authors", "Its authors, between semicolons"),
    column("year", "The year of publication", "integer"),
    column("journal", "Where it was published"),
    column("doi", "Its DOI"),
)
_CASE = link("case_id", CASES, "The record and stage")
_REASON = link("reason_id", REASONS, "The reason for exclusion")


def blind_vote_count(review: Review) -> int:
    cast = Seat.objects.filter(plan__review=review, voted_at__isnull=False)
    return cast.exclude(pk__in=visible_votes(None).filter(plan__review=review).values("pk")).count()


def ris(review: Review) -> bytes:
    found = [
        (structs.replace(entry, abstract="", keywords="", notes=""), values)
        for entry, values in decisions.decisions(review)
    ]
    return without_addresses(b"".join(to_ris(decisions.entries(found))).decode()).encode()


def screening_tables(material: Material) -> Iterator[Described]:
    review = material.review
    yield _prisma(material)
    cases = Case.objects.filter(plan__review=review, record__search__state=Search.State.IMPORTED)
    yield read(
        "screening/steps",
        "The history of each record's screening, with its discussion",
        visible_steps(None).filter(case__in=cases),
        _CASE,
        time("at", "When"),
        person("person_id", "Who did it", "by"),
        coded("kind", "What they did", Step.Kind),
        coded("choice", "What they chose", Choice),
        _REASON,
        column("text", "Their note or comment"),
    )
    yield read(
        "screening/votes",
        "Each revealed vote",
        visible_votes(None).filter(case__in=cases),
        _CASE,
        person("person_id", "Who voted", "reviewer"),
        time("voted_at", "When"),
        coded("choice", "The vote as it stands", Choice),
        column("blind_choice", "The vote as it stood when the votes were revealed"),
        _REASON,
        column("note", "The voter's note"),
    )
    yield read(
        CASES,
        "Each record at each stage that it reached",
        cases,
        key("case_id"),
        link("record_id", RECORDS, "The record"),
        coded("stage", "The stage", Stage, "plan__stage"),
        link("report_id", REPORTS, "Its report, at full text"),
        flag("is_active", "False if it no longer counts: it became a duplicate, or no longer goes forward"),
        flag("is_pilot", "It was part of a pilot"),
        coded("state", "Where it stands", Case.State),
        coded("outcome", "The outcome, once there is one", Choice),
        _REASON,
        coded("how", "How the outcome was reached", Case.How),
    )
    yield read(
        REASONS,
        "The reasons for excluding a full text",
        review.reasons.all(),
        key("reason_id"),
        column("label", "The reason"),
        column("position", "Where several apply, the lowest is given", "integer"),
        flag("is_retired", "It is no longer offered"),
    )
    yield read(
        "screening/plans",
        "How each stage is screened",
        review.screening_plans.all(),
        coded("stage", "The stage", Stage),
        coded("votes", "The votes on each record", Plan.Votes),
        column("percent", "The share with a second vote, if votes is sample", "integer"),
        coded("conflicts", "What happens to a conflict", Plan.Conflicts),
        coded("scheme", "How reviewers are paired", Plan.Scheme),
        flag("ranks", "Likely includes were shown first"),
        person("third_id", "The third reviewer"),
    )


def _prisma(material: Material) -> Described:
    counts = flow_boxes.counts_table(material[FLOW])
    rows: list[list[Plain]] = [
        [row.text, None] if isinstance(row, Heading) else [as_cell(entry).value for entry in row] for row in counts.rows
    ]
    columns = [
        Column("box", "A line of the diagram, indented under the one that it is part of, an arm's name, or a note"),
        Column("n", "Its count", "integer"),
    ]
    return Described("screening/prisma", counts.title, columns, [*rows, *([note.text, None] for note in counts.notes)])


def search_tables(review: Review) -> Iterator[Described]:
    records = Record.objects.of(review)
    yield read(
        "search/possible-duplicates",
        "Pairs of records that were put to a person. Those that were merged are in duplicates.csv too",
        Doubt.objects.of(review),
        link("first_id", RECORDS, "One record"),
        link("second_id", RECORDS, "The other"),
        column("reason", "Why they may be one publication"),
        person("kept_apart_by_id", "Who decided that they are not"),
    )
    yield read(
        "search/duplicates",
        "Each record that was merged into another",
        records.duplicates(),
        link("record_id", RECORDS, "The duplicate", "pk"),
        link("kept_id", RECORDS, "The record that was kept", "duplicate_of"),
        person("merged_by_id", "Who merged them. Empty if Concord did"),
    )
    yield read(
        RECORDS,
        "Every record that a search returned. A kept record is completed from its duplicates",
        records,
        key("record_id"),
        link("search_id", SEARCHES, "Its search"),
        column("position", "Its place in that search's file, from 1", "integer"),
        *CITATION,
        column("volume", "The volume"),
        column("issue", "The issue"),
        column("pages", "The pages"),
        column("pmid", "Its PubMed id"),
        column("kind", "The type of publication, in the source's words"),
        column("url", "Its address"),
    )
    yield read(
        SEARCHES,
        "Each imported search",
        review.searches.imported().annotate(found=Count("records")),
        key("search_id"),
        column("source", "The database or other source"),
        coded("arm", "Where PRISMA 2020 counts it", Arm),
        column("searched_on", "The date of the search", "date"),
        column("query", "The search strategy"),
        column("records", "How many records it gave", "integer", "found"),
        column("file", "The name of the imported file", lookup="name"),
        column("sha256", "That file's digest", lookup="digest"),
        person("added_by_id", "Who imported it"),
        time("added_at", "When"),
    )
