from random import Random

import pytest
from django.db import transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from consensus.agreed import agreed_data
from consensus.definition import Item, Kind, Option
from consensus.instrument import INSTRUMENTS
from consensus.values import RowId, Source, State, Value
from consensus.versions import current_forms, publish
from exports.csv_writer import to_csv, to_csv_archive
from exports.excel_writer import to_excel
from extraction.charms import CHARMS
from intake.own_data import read_own_data
from intake.parcel import Parcel, ParcelEvaluation, ParcelStudy
from intake.report import Outcome
from intake.storing import store
from references.readers.reading import Unreadable
from reviews.models import Review, Role
from studies.kinds import EvaluationKind
from writeup.tidy_data import long_table, sheets

OWN = Item("own_funding", "Funding", Kind.CHOICES, options=(Option("a", "State; local"), Option("b", "None")))
TAILORED = replace(
    CHARMS, sections=(replace(CHARMS.sections[0], items=(*CHARMS.sections[0].items, OWN)), *CHARMS.sections[1:])
)
FORMS = {key: each.form for key, each in INSTRUMENTS.items()} | {"charms": TAILORED}
WRITERS = {
    "data.xlsx": lambda data: to_excel(sheets(data)),
    "data.zip": lambda data: to_csv_archive(sheets(data)),
    "data.csv": lambda data: to_csv(long_table(data)),
}
TEXTS = ["=SUM(A1)", "'=quoted", "- dash", "NA", "007", "1.50", 'a, "b"; c', "Größe ≥ 3", "_x000D_", "2019-01-02"]
TEXTS += ["Unclear", "Not reported", "Not applicable", "Not asked", "“Unclear”"]
NOTES = ["", "", "", "Two\nlines", *TEXTS]
CITATIONS = ["Alder A, Birch B. A fictional study. J Fict 3:1-9. 2019. doi:10.5555/a", "Protocol. 2018"]


def value_for(item, pick):
    if item.options:
        codes = [option.code for option in item.options]
        text = " ".join(codes[: pick([1, 2])]) if item.kind is Kind.CHOICES else pick(codes)
    else:
        numbers = {Kind.COUNT: ["0", "1234"], Kind.NUMBER: ["0.720", "-1.5", "3", "0.00001", "100.0"]}
        text = pick(numbers.get(item.kind, TEXTS))
    states = [State.NOT_REPORTED, State.NOT_APPLICABLE] * item.takes_states
    state = pick([State.GIVEN] * 4 + states)
    quote = pick(NOTES)
    passages = pick(["", "0:3:", "0:3: 0:12:"]) if quote else ""
    return Value(state, text * (state is State.GIVEN), pick(NOTES), quote, pick(list(Source)), passages=passages)


def answers(kind, pick):
    forms = {}
    for form in FORMS.values():
        for section in form.sections if kind is None or kind in form.kinds else ():
            for slot in "ab" if section.repeats else [""]:
                items = [item for item in section.items_for(kind) if item.key in section.row_key or pick([0, 1])]
                if cells := {item.key: value_for(item, pick) for item in items}:
                    forms.setdefault(form.key, {})[RowId(section.key, slot)] = cells
    return forms


def random_parcel(pick):
    def evaluation(kind, model, **more):
        return ParcelEvaluation(kind=kind, model=model, forms=answers(kind, pick), **more)

    development, validation, accuracy = EvaluationKind
    outlines = {
        "=Alder 2019": [
            evaluation(validation, "Model 1", model_key="birch"),
            evaluation(development, "Model 1", model_key="alder"),
            evaluation(validation, "Old score", outside_source="Elm 1990", cohort="North"),
        ],
        "Birch 2020": [
            evaluation(development, "Model 1", model_key="birch"),
            evaluation(validation, "Old score", outside_source="Elm 1990"),
            evaluation(accuracy, "NA"),
        ],
    }
    return Parcel(
        studies=[
            ParcelStudy(label=label, citations=[citation], forms=answers(None, pick), evaluations=evaluations)
            for (label, evaluations), citation in zip(outlines.items(), CITATIONS, strict=True)
        ]
    )


def new_review(lead, slug):
    review = Review.objects.create(slug=slug, title="Fictional")
    review.members.create(user=lead, role=Role.LEAD)
    return review


def without_ids(tables):
    """Each id becomes the order in which it first appears."""
    ids, rows = {}, []
    for table in tables:
        for row in table.rows:
            cells = zip((cell.value for cell in table.head[0]), row, strict=True)
            rows.append(
                [ids.setdefault((name, each), len(ids)) if name.endswith("_id") else str(each) for name, each in cells]
            )
    return rows


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=3, phases=[Phase.generate], deadline=None, suppress_health_check=list(HealthCheck))
@given(st.integers())
def test_an_export_imported_into_a_new_review_exports_the_same(cast, name, seed):
    with transaction.atomic():
        first, second = new_review(cast.lead, "first"), new_review(cast.lead, "second")
        for review in [first, second] if name == "data.csv" else [first]:
            publish(review, TAILORED)
        store(first, random_parcel(Random(seed).choice), by=cast.lead)
        parcel = read_own_data(name, WRITERS[name](agreed_data(first)), current_forms(second))
        store(second, parcel, by=cast.lead)
        one, other = (without_ids([*sheets(data), long_table(data)]) for data in map(agreed_data, (first, second)))
        for row, again in zip(one, other, strict=False):
            assert row == again, [pair for pair in zip(row, again, strict=True) if pair[0] != pair[1]]
        assert len(one) == len(other)
        assert set(store(first, parcel, by=cast.lead).outcomes) == {Outcome.UNCHANGED}
        transaction.set_rollback(True)


def round_trip(cast, name, part):
    first, second = new_review(cast.lead, "first"), new_review(cast.lead, "second")
    evaluation = ParcelEvaluation(kind=EvaluationKind.DEVELOPMENT, forms={"charms": part})
    store(first, Parcel(studies=[ParcelStudy(label="Alder 2019", evaluations=[evaluation])]), by=cast.lead)
    store(second, read_own_data(name, WRITERS[name](agreed_data(first)), {}), by=cast.lead)
    return agreed_data(second).studies[0].evaluations[0].forms["charms"]


def items_of(kind, *, repeats=False):
    sections = [each for each in CHARMS.sections if each.repeats == repeats]
    return [
        (RowId(section.key, "1" * repeats), item.key)
        for section in sections
        for item in section.items_for(EvaluationKind.DEVELOPMENT)
        if item.kind is kind and (repeats or not item.when)
    ]


@pytest.mark.parametrize("name", WRITERS)
def test_a_note_with_no_answer_comes_back_and_is_still_no_answer(cast, name):
    places = {"700/300": items_of(Kind.COUNT)[0], "0.77 ± 0.03": items_of(Kind.NUMBER, repeats=True)[0]}
    back = round_trip(cast, name, {row: {key: Value(State.BLANK, note=note)} for note, (row, key) in places.items()})
    notes = {value.note: key for cells in back.unanswered.values() for key, value in cells.items()}
    assert (back.values, notes) == ({}, {note: key for note, (_, key) in places.items()})


@pytest.mark.parametrize("name", ["data.xlsx", "data.zip"])
@pytest.mark.parametrize("text", ["Unclear", "Not reported", "“Unclear”"])
def test_typed_text_that_reads_like_a_state_comes_back_as_text(cast, name, text):
    row, key = items_of(Kind.TEXT)[0]
    value = round_trip(cast, name, {row: {key: Value(State.GIVEN, text)}}).values[row][key]
    assert (value.state, value.text) == (State.GIVEN, text)


def test_another_spreadsheet_is_not_taken_for_an_export():
    assert read_own_data("ratings.csv", b"Study,Overall\nAlder 2019,Low\n", {}) is None


def test_an_export_that_has_lost_a_sheet_is_refused_by_name(cast):
    tables = [table for table in sheets(agreed_data(cast.review)) if table.name != "ratings"]
    with pytest.raises(Unreadable, match="“ratings” is missing"):
        read_own_data("data.zip", to_csv_archive(tables), {})
