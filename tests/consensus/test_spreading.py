import random
from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from consensus.spreading import Spread, draw

teams = st.integers(2, 9).map(lambda size: list("ABCDEFGHI"[:size]))


@given(teams, st.integers(0, 80), st.integers(1, 2), st.data())
def test_loads_differ_by_at_most_one_study(team, studies, forms, data):
    for_two, spread, held = data.draw(st.integers(0, forms)), Spread(team, team), Counter()
    for _ in range(studies):
        pair = spread.take(forms, for_two)
        held[pair.first] += forms
        held[pair.second] += for_two
    assert max(held[each] for each in team) - min(held[each] for each in team) <= forms


@given(teams, st.sets(st.sampled_from("ABCXY")), st.integers(1, 40))
def test_the_third_is_outside_the_pair_and_is_missing_only_if_nobody_is(team, thirds, studies):
    spread = Spread(team, sorted(thirds))
    for pair in (spread.take(2, 2) for _ in range(studies)):
        assert pair.first != pair.second
        assert pair.third in (thirds - {pair.first, pair.second} or {None})


def test_someone_who_already_has_more_gets_less():
    spread = Spread("ABC", [], Counter(A=6))
    assert Counter(spread.take(2, 0).first for _ in range(9)) == {"A": 1, "B": 4, "C": 4}


@given(teams, st.integers(1, 60))
def test_extracting_and_checking_are_both_shared(team, studies):
    spread = Spread(team, [])
    firsts = Counter(spread.take(1, 1).first for _ in range(studies))
    assert max(firsts[each] for each in team) - min(firsts[each] for each in team) <= 2


def test_everyone_works_with_everyone():
    spread = Spread("ABCD", [])
    assert len({frozenset((pair.first, pair.second)) for pair in (spread.take(2, 2) for _ in range(12))}) == 6


@given(st.integers(0, 300), st.integers(0, 100), st.integers())
def test_the_subsample_is_its_share_rounded_up_or_down(count, percent, seed):
    drawn = draw(range(count), percent, random.Random(seed))
    assert drawn <= set(range(count))
    assert abs(len(drawn) * 100 - count * percent) < 100


def test_a_study_assigned_by_itself_still_has_its_chance():
    chance = random.Random(1)
    assert 340 < sum(len(draw(["only"], 20, chance)) for _ in range(2000)) < 460
