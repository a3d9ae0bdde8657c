"""A deposit's forms, answers and decisions. Answers are read through `consensus.blinding`, as any member sees them."""

from collections.abc import Iterator
from dataclasses import replace

from django.db.models import Q
from msgspec import convert

from consensus.blinding import visible_answers, visible_sheets
from consensus.models import Comment, Decision, Dispute, Round, Sheet
from consensus.modes import Mode
from consensus.topics import Action
from consensus.values import REMOVED, Cells, Settled, Source, State
from exports.table import Plain
from reviews.models import Review
from writeup.deposit.datapackage import Column, Described
from writeup.deposit.outlines import EVALUATIONS, STUDIES
from writeup.deposit.reading import coded, column, flag, key, link, person, read, time

ROUNDS, SHEETS, DECISIONS = "assessments/rounds", "assessments/sheets", "assessments/decisions"
_ROUND = link("round_id", ROUNDS, "The round")
_TOPIC = column(
    "topic", "What it is about, as evaluation_id:section:slot:item. The evaluation is 0 for the whole study"
)
_ITEM = column("item", f"The item's key in forms/items.csv. {REMOVED} marks a row as removed while its state is given")
_VALUE = (
    coded("state", "Whether there is a value. Blank is no answer", State),
    column("text", "Free text, a number as it was printed, or option codes separated by spaces"),
    column("note", "The reviewer's note"),
    column("quote", "The supporting passage of the paper"),
    column(
        "passages",
        "Where it is, as file:page:boxes for each page, separated by spaces. "
        "A box is left,top,width,height in ten-thousandths of the page",
    ),
    coded("source", "Where the value came from", Source),
)


def _of(review: Review) -> Q:
    return Q(round__assignment__study__review=review)


def blind_sheet_count(review: Review) -> int:
    """Those that someone has begun."""
    begun = Sheet.objects.filter(_of(review)).exclude(saved_at=None, submitted_at=None)
    return begun.exclude(pk__in=visible_sheets(None).filter(_of(review)).values("pk")).count()


def tables(review: Review) -> Iterator[Described]:
    sheets = visible_sheets(None).filter(_of(review))
    revealed = Q(round__in=sheets.exclude(kind=Sheet.Kind.BASELINE).values("round"))
    yield read(
        "assessments/disputes",
        "Proposed changes to a study's list of evaluations",
        Dispute.objects.filter(evaluation__study__review=review),
        link("evaluation_id", EVALUATIONS, "The evaluation"),
        coded("change", "What was proposed", Dispute.Change),
        person("raised_by_id", "Who proposed it"),
        column("reason", "Why"),
        column("reply", "Why it was referred"),
        coded("state", "What became of it", Dispute.State),
        flag("by_third", "A third reviewer settled it"),
    )
    yield read(
        "assessments/discussion",
        "Comments made while reconciling",
        Comment.objects.filter(revealed),
        *(_ROUND, _TOPIC, person("person_id", "Who wrote it", "by"), time("at", "When"), column("text", "The comment")),
    )
    yield _decided_values(revealed)
    yield read(
        DECISIONS,
        "Each step in settling a difference. The highest version on a topic stands",
        Decision.objects.filter(revealed),
        key("decision_id"),
        _ROUND,
        _TOPIC,
        column("version", "Counts the steps on this topic", "integer"),
        coded("action", "What was done. First is the round's sheet with the lower sheet_id", Action),
        column("partner_slot", "The other sheet's row, if two were paired by hand"),
        person("person_id", "Who did it", "by"),
        flag("as_third", "They acted as the third reviewer"),
        column("reason", "The reason that they gave"),
        time("at", "When"),
    )
    yield _answers(review)
    yield read(
        SHEETS,
        "Each revealed set of answers",
        sheets,
        key("sheet_id"),
        _ROUND,
        column(
            "kind",
            "own = a reviewer's; check = a checker's copy; proposal = a proposed correction; "
            "baseline = the agreed answers before that correction; agreed = the round's result",
        ),
        person("author_id", "Whose it is"),
        flag("blind", "Its author could not have seen the other's answers"),
        time("submitted_at", "When it was submitted"),
        time("revealed_at", "When others could first read it"),
    )
    yield read(
        ROUNDS,
        "Each pass of one form over one study. A later round covers only what was added or reopened",
        Round.objects.filter(assignment__study__review=review),
        key("round_id"),
        link("study_id", STUDIES, "The study", "assignment__study"),
        column("form", "The form's key", lookup="assignment__key"),
        column("form_version", "The version of that form", "integer", "form_version__number"),
        column("number", "Counts the rounds of this form and study", "integer"),
        coded("mode", "How it was done", Mode),
        coded("state", "Where it stands", Round.State),
        person("first_id", "The first reviewer"),
        person("second_id", "The second reviewer, or the checker"),
        person("third_id", "The third reviewer"),
        flag("is_correction", "It corrects agreed answers"),
        column("reason", "Why it was opened"),
        flag("exposed", "Earlier answers to its items could already be read"),
        person("recorded_by_id", "Who recorded the decisions"),
        person("signed_by_id", "Who signed them off"),
        flag("waived", "A lead signed in place of the partner"),
        time("agreed_at", "When it was agreed"),
    )
    yield _items(review)


def _answers(review: Review) -> Described:
    table = read(
        "assessments/answers",
        "Every version of every answer in a revealed sheet",
        visible_answers(None, _of(review)),
        link("sheet_id", SHEETS, "The sheet", "row__sheet"),
        link(
            "evaluation_id", EVALUATIONS, "The evaluation. Empty for an item about the whole study", "row__evaluation"
        ),
        column("section", "The section's key", lookup="row__section"),
        column("slot", "Names one row of a repeating section, within its sheet", lookup="row__slot"),
        _ITEM,
        column("version", "Counts the changes to this answer", "integer"),
        *_VALUE,
        coded("settled", "How an agreed answer came to be agreed", Settled),
        person("author_id", "Who gave it. Empty if it was copied"),
        time("at", "When"),
    )
    latest = {tuple(row[:5]): row for row in table.rows}  # Versions are stored in order.
    rows = [[*row, "true" if latest[tuple(row[:5])] is row else "false"] for row in table.rows]
    is_latest = Column("is_latest", "This version is the one that stands in its sheet", "boolean")
    return replace(table, columns=[*table.columns, is_latest], rows=rows)


def _decided_values(rounds: Q) -> Described:
    names = [each.lookup for each in _VALUE]
    rows: list[list[Plain]] = [
        [pk, item, *(str(getattr(value, name)) for name in names)]
        for pk, values in Decision.objects.filter(rounds).order_by("pk").values_list("pk", "values")
        for item, value in sorted(convert(values, Cells).items())
    ]
    columns = [each.column for each in (link("decision_id", DECISIONS, "The decision"), _ITEM, *_VALUE)]
    return Described("assessments/decided-values", "The answers that each decision chose", columns, rows)


def _items(review: Review) -> Described:
    columns = [
        Column("form", "The form's key"),
        Column("form_version", "Its version, whose whole definition is a JSON file in this folder", "integer"),
        Column("section", "The section's key"),
        Column("item", "The item's key, which is the same in every version"),
        Column("label", "Its wording"),
        Column("kind", "The type of its answer"),
        Column("options", "Each option, as code = label"),
    ]
    rows: list[list[Plain]] = [
        [
            *(version.key, version.number, section.key, item.key, item.title, item.kind.value),
            "; ".join(f"{option.code} = {option.label}" for option in item.options),
        ]
        for version in review.form_versions.order_by("key", "number")
        for section in version.form.sections
        for item in section.items
    ]
    return Described("forms/items", "The items of every version of every form", columns, rows)
