from hypothesis import given
from hypothesis import strategies as st

from consensus.scope import Scope
from probast.definition import PROBAST
from tests.consensus.play import DEVELOPMENT, VALIDATION
from tests.consensus.toy import TOY

scopes = st.dictionaries(st.integers(0, 2), st.sets(st.sampled_from(list(TOY.items)))).map(Scope)


def cells(scope):
    return {(evaluation, key) for evaluation in scope for key in scope[evaluation]}


@given(scopes, scopes)
def test_scopes_combine_like_sets_of_cells_and_survive_storage(one, other):
    assert cells(one | other) == cells(one) | cells(other)
    assert cells(one & other) == cells(one) & cells(other)
    assert cells(one - other) == cells(one) - cells(other)
    assert bool(one - other) == bool(cells(one) - cells(other))
    assert cells(Scope.from_json(one.to_json())) == cells(one)


@given(scopes)
def test_adding_dependants_loses_nothing_and_leaves_nothing_more_to_add(scope):
    widened = scope.with_dependants(TOY)
    assert cells(scope) <= cells(widened) == cells(widened.with_dependants(TOY))


def test_an_item_brings_its_companions_follow_ups_and_whole_table():
    widened = Scope({1: ["se"], 2: ["design"], 3: ["unit"]}).with_dependants(TOY)
    assert widened.to_json() == {
        "1": ["se", "shrunk", "slope"],
        "2": ["design", "detail"],
        "3": ["name", "unit", "weight"],
    }


def test_a_domains_judgement_brings_the_override_that_rests_on_it():
    widened = Scope({1: ["d2_rob_why"]}).with_dependants(PROBAST)
    assert widened[1] == {"d2_rob", "d2_rob_why", "overall_rob", "overall_rob_why"}


def test_a_validation_is_not_asked_the_development_questions():
    scope = Scope.everything(PROBAST, {1: DEVELOPMENT, 2: VALIDATION})
    assert scope[1] - scope[2] == {"q4_5", "q4_8", "q4_9"}
