"""Any sequence of edits, published at any stage of the work."""

import pytest
from django.db import transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure
from msgspec.structs import replace

from consensus.agreed import agreed_data
from consensus.agreed_types import AgreedPart
from consensus.frame import asked
from consensus.instrument import INSTRUMENTS
from consensus.models import Answer, Round, Sheet
from consensus.publishing import effects_of
from consensus.rounds import frame_of
from consensus.saving import add_rows
from consensus.storage import read
from consensus.submitting import submit
from consensus.topics import Action
from consensus.values import RowId
from consensus.values import given as answer
from designer.copying import copied, from_file, to_file
from designer.drafting import design_of
from designer.validity import check
from tests.consensus.play import add_row, give, hand_in, last_round, make_study, save, settle, sheet_of, sign
from tests.consensus.toy import TOY
from tests.designer.play import amend, edited
from tests.writeup.agreed import evaluation, review, study
from writeup.catalogue import EXPORTS
from writeup.long_data import ANSWER_COLUMNS
from writeup.material import AGREED, Material
from writeup.tidy_data import long_table, sheets

QUICK = {"suppress_health_check": list(HealthCheck), "phases": [Phase.generate]}


def some_answer(item):
    return answer(item.options[-1].code if item.options else "3" if item.kind.is_number else "Age")


def start(cast, label, stage):
    paper, (each,) = make_study(cast, label)
    assignment = give(cast, paper, "toy")
    for user in [cast.ann] if stage == "blind" else [cast.ann, cast.bob]:
        sheet = sheet_of(assignment, user)
        save(sheet, None, country="Chile")
        add_row(sheet, each, name="Age", unit="years", weight="1.5")
        size = 90 if stage == "reconciling" and user == cast.bob else 100
        design = {"design": "other", "detail": "Registry"} if stage == "agreed" else {"design": "cohort"}
        hand_in(assignment, user, each, size=size, slope="0.7", se="0.1", method="Cox", rating="low", **design)
    return assignment


def finish_blind_rounds(assignment):
    """Both answer whatever is open and unanswered, in the same way."""
    while open_sheets := Sheet.objects.standing().filter(
        round__assignment=assignment, round__state="answering", submitted_at=None
    ):
        sheet = open_sheets[0]
        assert sheet.round.number < 20, f"The rounds never end: {sheet.round.covers}"
        frame = frame_of(sheet.round)
        for pk in frame.evaluations:
            holder, stored = assignment.study.evaluations.filter(pk=pk).first(), read(sheet.author, sheet).get(pk, {})
            for table in frame.sections(pk):
                if table.repeats and not any(row.section == table.key for row in stored):
                    cells = {key: some_answer(frame.form.items[key]) for key in table.row_key}
                    add_rows(sheet, by=sheet.author, evaluation=pk, section=table.key, rows=[cells])
            for field in frame.fields(pk, read(sheet.author, sheet).get(pk, {})):
                if not (field.answered or field.item.rests_on):
                    save(sheet, holder, field.row, **{field.item.key: some_answer(field.item)})
        submit(sheet, by=sheet.author)


def exported(cast):
    """Each answer of the `data` export, by study, row and variable. A choice's label can be reworded."""
    data = agreed_data(cast.review, ["toy"])
    assert sheets(data)
    names = list(ANSWER_COLUMNS)
    rows = [dict(zip(names, row, strict=False)) for row in long_table(data).rows]
    return {
        (row["study"], row["row_id"], row["variable"]): (row["text"], row["number"])
        for row in rows
        if row["state"] == "Given"
    }


@pytest.mark.usefixtures("toy")
@settings(max_examples=6, **QUICK)
@given(data=st.data())
def test_no_sequence_of_form_edits_loses_an_answer(cast, data):
    with transaction.atomic():
        work = {stage: start(cast, stage, stage) for stage in ("agreed", "agreed too", "reconciling", "blind")}
        disputed = last_round(work["reconciling"])
        for turn in range(3):
            stored, before = list(Answer.objects.order_by("pk").values()), exported(cast)
            published = design_of(cast.review, "toy").published
            if (form := edited(data.draw, published, 6)) == published:
                continue
            effects = effects_of(cast.review, published, form)
            answering = set(Round.objects.filter(state="answering"))
            submitted = set(Sheet.objects.exclude(submitted_at=None))

            amend(cast, lambda _, new: new, form)

            reopened = set(Round.objects.filter(state="answering")) - answering
            assert {each.assignment.study for each in reopened} == {paper for paper, _ in effects.reopened}
            handed_back = submitted & set(Sheet.objects.filter(submitted_at=None))
            assert {(s.round.assignment.study, str(s.author)) for s in handed_back} == set(effects.handed_back)
            assert before.items() <= exported(cast).items()
            if turn == 1:
                settle(disputed, cast.ann, "size", Action.FIRST)
                sign(disputed, cast.bob)
            for stage in ("agreed", "agreed too", "reconciling"):
                finish_blind_rounds(work[stage])
            assert before.items() <= exported(cast).items()
            assert list(Answer.objects.order_by("pk").values())[: len(stored)] == stored

        # Going back to the first form counts every first answer again, in the blind sheet too.
        if (back := copied(TOY, onto=(last := design_of(cast.review, "toy").published), instrument=TOY)) != last:
            amend(cast, lambda _, new: new, back)
        finish_blind_rounds(work["agreed"])
        (paper,) = agreed_data(cast.review, only=work["agreed"].study).studies
        main = paper.evaluations[0].forms["toy"].values[RowId("main")]
        assert [main[key].text for key in ("detail", "size", "se", "method")] == ["Registry", "100", "0.1", "Cox"]
        sheet = sheet_of(work["blind"], cast.ann)
        frame, pk = frame_of(sheet.round), work["blind"].study.evaluations.get().pk
        assert frame.whole(pk, read(cast.ann, sheet)[pk])[RowId("main")]["method"].text == "Cox"
        transaction.set_rollback(True)


def answered_in_full(form, kind):
    part = {
        RowId(section.key, "r1" if section.repeats else ""): {item.key: some_answer(item) for item in section.items}
        for section in form.sections
    }
    return AgreedPart(asked(form, kind, part))


@settings(max_examples=4, **QUICK)
@given(data=st.data())
def test_every_export_survives_any_valid_edit(cast, data):
    forms = {key: edited(data.draw, each.form, 14).in_use for key, each in INSTRUMENTS.items()}
    evaluations = [
        evaluation(kind, **{key: answered_in_full(form, kind) for key, form in forms.items() if kind in form.kinds})
        for kind in dict.fromkeys(kind for form in forms.values() for kind in form.kinds)
    ]
    paper = study("Fictional 2020", *evaluations, **{key: answered_in_full(form, None) for key, form in forms.items()})
    material = Material(cast.review)
    material.values[AGREED.key] = replace(review(paper), forms=forms)
    for export in EXPORTS.values():
        if export.figure:
            export.figure(material, Figure())
        if export.prose:
            assert export.prose(material).title
        if export.table or export.sheets:
            assert export.tables(material)


@settings(max_examples=20, **QUICK)
@given(data=st.data())
def test_a_copy_asks_what_its_source_asks_and_keeps_every_item_here(data):
    ours, theirs = (edited(data.draw, TOY, 8) for _ in range(2))
    copy = copied(from_file(to_file(theirs)), onto=ours, instrument=TOY)
    check(copy, ours)
    asks = [[(each.label, each.kind) for each in form.in_use.items.values()] for form in (copy, theirs)]
    assert asks[0] == asks[1]
    assert copied(theirs, onto=copy, instrument=TOY).in_use == copy.in_use
