import csv
from collections import defaultdict
from functools import partial

import pytest
from hypothesis import given as for_all
from hypothesis import strategies as st
from msgspec.structs import replace

from consensus.definition import form_from_json
from consensus.values import RowId, basis_for, given, plain
from probast import rules
from probast.appraisal import Appraisal
from probast.definition import DOMAINS, PROBAST, Rating, Signal
from probast.tools import APPLICABILITY, BIAS, CONSIDER_HIGH
from tests.writeup.agreed import ALL_LOW, DEV, VAL, values

APPRAISAL = Appraisal(PROBAST)
check, derive = partial(rules.check, APPRAISAL), partial(rules.derive, APPRAISAL)
RISK, CONCERN = OVERRIDES = [APPRAISAL.overrides[aspect] for aspect in (BIAS, APPLICABILITY)]
kinds = st.sampled_from([DEV, VAL])
QUESTIONS = [key for key, item in PROBAST.items.items() if item.number]
answers = st.fixed_dictionaries({key: st.sampled_from(["yes", "yes", None, *Signal]) for key in QUESTIONS})
judgements = st.dictionaries(st.sampled_from(sorted(ALL_LOW)), st.sampled_from(Rating))


def part_of(**answers):
    return values(PROBAST, **{key: value for key, value in answers.items() if value})


def overridden(rating, reason="", **domains):
    basis = basis_for(RISK, plain(part_of(**ALL_LOW)))
    return part_of(**ALL_LOW | domains, overall_rob=replace(given(rating), basis=basis), overall_rob_why=reason)


def test_a_development_has_twenty_questions_and_a_validation_seventeen():
    development, validation = ({item.number for item in PROBAST.items_for(kind) if item.number} for kind in (DEV, VAL))
    assert len(development) == 20
    assert development - validation == {"4.5", "4.8", "4.9"}


def test_the_form_survives_being_stored():
    assert form_from_json(PROBAST.to_json()) == PROBAST


def test_only_a_probably_apart_is_a_minor_difference():
    family = {option.code: option.family for option in PROBAST.items["q1_1"].options}
    assert family["yes"] == family["probably_yes"] != family["probably_no"] == family["no"] != family["no_information"]


@for_all(answers, kinds)
def test_a_suggestion_follows_from_the_questions_that_are_asked(answers, kind):
    cells = plain(part_of(**answers))
    for domain in DOMAINS:
        asked = [answers[item.key] for item in domain.items_for(kind) if item.number]
        if "no" in asked or "probably_no" in asked:
            expected = Rating.HIGH
        elif None in asked:
            expected = None
        else:
            expected = Rating.UNCLEAR if "no_information" in asked else Rating.LOW
        assert APPRAISAL.suggestion(domain, kind, cells) is expected


@for_all(answers, judgements, kinds)
def test_following_the_suggestions_or_giving_reasons_leaves_no_problem(answers, judgements, kind):
    suggested = {remark.item: remark.points_to for remark in derive(part_of(**answers), kind) if remark.points_to}
    assert not list(check(part_of(**answers, **judgements | suggested), kind))
    reasons = {problem.item: "Because" for problem in check(part_of(**answers, **judgements), kind)}
    assert not list(check(part_of(**answers, **judgements, **reasons), kind))


def overall(item, cells):
    return APPRAISAL.overall(BIAS if item is RISK else APPLICABILITY, DEV, cells)


@for_all(judgements)
def test_an_overall_rating_is_the_worst_domain_and_waits_for_the_rest_unless_high(judgements):
    for item in OVERRIDES:
        domains = [judgements.get(key) for key in item.rests_on]
        rating = overall(item, plain(part_of(**judgements))).rating
        assert (rating is Rating.HIGH) == ("high" in domains)
        assert (rating is Rating.LOW) == (set(domains) == {"low"})
        assert (rating is None) == (None in domains and "high" not in domains)


def test_a_suggestion_names_the_questions_behind_it():
    remark, *_ = derive(part_of(q2_1="yes", q2_2="probably_no", q2_3="no"), DEV)
    assert (remark.row, remark.item, remark.points_to) == (RowId("d2"), "d2_rob", "high")
    assert "2.2, 2.3" in remark.text


def test_a_departure_needs_a_rationale_and_no_note_excuses_it():
    [problem] = check(part_of(q1_1="no", d1_rob="low", d1_rob_why="  "), DEV)
    assert (problem.row, problem.item, problem.excusable) == (RowId("d1"), "d1_rob_why", False)


def test_an_override_needs_a_reason():
    [problem] = check(overridden("high"), DEV)
    assert (problem.item, problem.excusable) == ("overall_rob_why", False)
    assert not list(check(overridden("high", "Never validated"), DEV))


def test_an_override_stops_counting_when_a_domain_changes():
    assert overall(RISK, plain(overridden("high", "Never validated"))) == ("low", "high", "Never validated")
    assert overall(RISK, plain(overridden("high", "Never validated", d2_rob="unclear"))) == ("unclear", None, "")


@pytest.mark.parametrize(
    ("kind", "d4", "is_prompted"), [(DEV, "low", True), (VAL, "low", False), (DEV, "unclear", False)]
)
def test_only_an_all_low_development_prompts_to_consider_high(kind, d4, is_prompted):
    texts = [remark.text for remark in derive(part_of(**ALL_LOW | {"d4_rob": d4}), kind)]
    assert (CONSIDER_HIGH in texts) is is_prompted


def test_derived_ratings_equal_the_cochrane_reviews(shared):
    published = defaultdict(dict)
    with (shared / "data/relapse-review/probast.csv").open() as file:
        for row in csv.DictReader(file):
            published[row["study"], row["type"]][row["item"]] = row["value"].lower()
    assert len(published) == 14
    for cells in published.values():
        names = {"rob": "risk of bias", "app": "applicability"}
        part = part_of(**{key: cells[f"D{key[1]} {names[key[3:]]}"] for key in ALL_LOW})
        assert overall(RISK, plain(part)).rating == cells["Overall risk of bias"]
        assert overall(CONCERN, plain(part)).rating == cells["Overall applicability"]
