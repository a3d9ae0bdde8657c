import pytest
from hypothesis import given as for_all
from hypothesis import strategies as st
from msgspec.structs import replace

from consensus.agreed_types import AgreedPart
from consensus.definition import Item, Kind, Option, form_from_json
from consensus.frame import Frame, asked
from consensus.instrument import INSTRUMENTS
from consensus.scope import Scope
from consensus.values import State, Value, plain
from extraction.charms import CHARMS
from probast.appraisal import Appraisal
from probast.definition import PROBAST
from probast.hints import hints
from probast.overall_risk import overall_risk
from probast.probast_ai import PROBAST_AI
from probast.quadas2 import QUADAS2
from probast.tools import TOOLS
from studies.kinds import EvaluationKind
from tests.writeup.agreed import ALL_LOW, DEV, VAL, evaluation, ratings, review, study, values

ACCURACY = EvaluationKind.ACCURACY
OWN = Item("own", "Was it registered?", Kind.CHOICE, options=(Option("a", "Yes"), Option("b", "No")))


def tailored(form, *, add=(), retire=()):
    """Adds to the first domain."""
    sections = [
        replace(each, items=tuple(replace(item, retired=item.key in retire) for item in each.items))
        for each in form.sections
    ]
    return replace(form, sections=(replace(sections[0], items=(*add, *sections[0].items)), *sections[1:]))


def frame_of(form, kind):
    return Frame(INSTRUMENTS[form.key], form, {1: kind}, Scope.everything(form, {1: kind}), {})


def remarks(form, kind, **answers):
    return {each.item: each for each in frame_of(form, kind).remarks(1, values(form, **answers))}


def problems(form, kind, **answers):
    return {each.item: each.message for each in frame_of(form, kind).problems(1, values(form, **answers))}


def questions(form, *domains):
    return [item for key in domains for item in Appraisal(form).questions[key]]


@pytest.mark.parametrize("form", [PROBAST_AI, QUADAS2], ids=lambda form: form.key)
def test_a_form_has_unique_keys_and_survives_being_stored(form):
    assert len(form.items) == sum(len(section.items) for section in form.sections)
    assert form_from_json(form.to_json()) == form


def test_probast_ai_has_sixteen_questions_on_development_and_eighteen_on_evaluation():
    assert len(questions(PROBAST_AI, "d1", "d2", "d3", "d4_development")) == 16
    assert len({item.number for item in questions(PROBAST_AI, "d1", "d2", "d3", "d4")}) == 18
    starred = {item.number for item in questions(PROBAST_AI, "d4") if item.option("not_applicable")}
    assert starred == {"4.4", "4.5", "4.6"}


def test_shared_questions_inform_both_parts_of_a_development_and_one_of_a_validation():
    pointed = {kind: {k for k, r in remarks(PROBAST_AI, kind, q1_2="no").items() if r.points_to} for kind in (DEV, VAL)}
    assert pointed == {DEV: {"d1_quality", "d1_rob"}, VAL: {"d1_rob"}}
    assert "concern about quality is Low" in problems(PROBAST_AI, DEV, q1_2="no", d1_quality="low")["d1_quality_why"]


def test_only_the_kinds_of_performance_that_are_reported_count():
    external = dict.fromkeys(["q4_1", "q4_2_external", "q4_3_external", "q4_7_external"], "yes")
    answers = external | {"q4_4_external": "not_applicable", "q4_2_internal": "no"}
    alone = remarks(PROBAST_AI, DEV, performance_kinds="external", **answers)["d4_rob"]
    assert alone.text == "The answers suggest Low: every answer that applies is Yes or Probably yes."
    both = remarks(PROBAST_AI, DEV, performance_kinds="internal external", **answers)["d4_rob"]
    assert both.text == "The answers suggest High: No or Probably no for 4.2 (internal)."


@pytest.mark.parametrize(("kind", "stages"), [(VAL, "apparent"), (VAL, "none"), (DEV, "internal none")])
def test_kinds_of_performance_that_cannot_be_are_refused(kind, stages):
    assert list(problems(PROBAST_AI, kind, performance_kinds=stages)) == ["performance_kinds"]


def test_quadas_suggests_from_its_own_answers_and_derives_nothing_overall():
    [remark] = remarks(QUADAS2, ACCURACY, q2_1="yes", q2_2="unclear", **ALL_LOW).values()
    assert remark.text == "The answers suggest Unclear: Unclear for 2.2."


@pytest.mark.parametrize(
    ("answer", "expected"),
    [("a", "low"), ("b", "high"), (Value(State.NOT_REPORTED), "unclear"), (Value(State.NOT_APPLICABLE), "low")],
)
def test_a_teams_own_question_counts_in_the_suggestion(answer, expected):
    form = tailored(PROBAST, add=[OWN])
    assert "d1_rob" not in remarks(form, DEV, q1_1="yes", q1_2="yes")
    assert remarks(form, DEV, q1_1="yes", q1_2="yes", own=answer)["d1_rob"].points_to == expected


def test_retired_questions_and_judgements_are_neither_awaited_nor_counted():
    form = tailored(PROBAST, retire={"q1_2", "d4_rob"})
    found = remarks(form, DEV, q1_1="yes", q1_2="no", **ALL_LOW | {"d4_rob": "high"})
    assert found["d1_rob"].points_to == "low"
    assert remarks(form, VAL, **ALL_LOW | {"d4_rob": "high"})["overall_rob"].text == "From the domains: Low."
    assert not problems(form, DEV, q1_1="yes", q1_2="no", d1_rob="low")


@for_all(st.sampled_from(list(TOOLS)), st.randoms(use_true_random=False))
def test_following_every_suggestion_owes_no_reason(key, random):
    form = TOOLS[key].form
    kind = random.choice(form.kinds)
    answers = {item.key: random.choice(item.options).code for item in form.items_for(kind) if not item.optional}
    suggested = {key: each.points_to for key, each in remarks(form, kind, **answers).items() if each.points_to}
    assert problems(form, kind, **answers | suggested).keys() <= {"performance_kinds"}
    cells = plain(asked(form, kind, values(form, **answers)))
    assert suggested.keys() == {item.key for item in Appraisal(form).informed if item.key in cells}


def test_probast_ai_gets_a_hint_for_each_kind_of_performance():
    rows = [
        {"measure": "c_statistic", "measure_stage": "internal"},
        {"measure": "calibration_slope", "measure_stage": "internal"},
        {"measure": "hosmer_lemeshow", "measure_stage": "apparent"},
    ]
    found = {each.item: each.points_to for each in hints(PROBAST_AI, values(CHARMS, *rows), DEV)}
    assert found == {"performance_kinds": "", "q4_1": "yes", "q4_7_apparent": "no", "q4_7_internal": "yes"}


def risk(form, kind, **answers):
    one = evaluation(kind, **{form.key: AgreedPart(values(form, **ALL_LOW | answers))})
    return overall_risk(replace(review(study("Ames 2020", one)), forms={form.key: form}), one)


def test_one_risk_of_bias_is_given_under_any_tool_and_says_what_it_is():
    assert risk(PROBAST, VAL, d2_rob="high")[:2] == ("high", "Overall risk of bias (PROBAST)")
    assert risk(PROBAST_AI, DEV, performance_kinds="internal", d1_quality="high").rating == "low"
    assert risk(QUADAS2, ACCURACY, d4_rob="unclear")[:2] == ("unclear", "Risk of bias in the worst domain (QUADAS-2)")


def test_there_is_no_risk_of_bias_without_a_tool_an_agreement_or_an_evaluation():
    assert overall_risk(review(), evaluation(ACCURACY, probast=ratings())) is None
    assert overall_risk(review(), evaluation()).rating is None
    assert risk(PROBAST_AI, DEV, performance_kinds="none", d1_rob="high").rating is None
