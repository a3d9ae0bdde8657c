from collections import Counter
from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from screening.dealing import Dealer, Team, among, every_pair

ids = st.integers(1, 6)
teams = st.dictionaries(st.frozensets(ids, min_size=1, max_size=2), st.integers(1, 9), min_size=1).map(
    lambda shares: [Team(tuple(people), share) for people, share in shares.items()]
)
needs = st.lists(st.tuples(st.just(2), st.just([])) | st.tuples(st.just(1), st.lists(st.integers(1, 7), max_size=1)))


def loads(dealer, counts):
    return Counter(person for count in counts for person in dealer.deal(count))


@given(st.integers(2, 12), st.integers(0, 150))
def test_everyone_meets_everyone_and_loads_are_level_at_every_point(size, records):
    people = range(1, size + 1)
    pairs = every_pair(people)
    assert sorted(tuple(sorted(each.people)) for each in pairs) == list(combinations(people, 2))
    load = loads(Dealer(pairs), [2] * records)
    assert max(load[each] for each in people) - min(load[each] for each in people) <= 1 + size % 2


@given(teams, st.none() | ids, needs)
def test_nobody_holds_both_seats_and_a_seat_is_empty_only_for_want_of_people(teams, anchor, needs):
    dealer, everyone = Dealer(teams, anchor=anchor), {person for team in teams for person in team.people}
    for count, voted in needs:
        hand = dealer.deal(count, voted)
        assert len(hand) == count
        assert len(set(hand) - {None, *voted}) == min(count, len(everyone - set(voted)))


@given(teams, needs)
def test_dealing_one_at_a_time_is_the_same_as_all_at_once(teams, needs):
    whole, dealt = Dealer(teams), None
    for need in needs:
        single = Dealer(teams, dealt=dealt)
        assert single.deal(*need) == whole.deal(*need)
        dealt = single.dealt


def test_shares_hold_with_two_votes_and_with_one():
    pairs = [Team((1, 2), 3), Team((3, 4), 1)]
    assert loads(Dealer(pairs), [2] * 40) == {1: 30, 2: 30, 3: 10, 4: 10}
    assert loads(Dealer(pairs), [1] * 40) == {1: 15, 2: 15, 3: 5, 4: 5}


def test_second_votes_on_a_sample_keep_their_shares_whatever_its_rhythm():
    assert loads(Dealer([Team((1, 2)), Team((1, 3))], anchor=1), [1, 2] * 20) == {1: 40, 2: 10, 3: 10}


def test_someone_whose_partner_has_left_keeps_the_share_and_gets_other_partners():
    dealer = Dealer(among([Team((1, 2)), Team((3, 4)), Team((5, 6))], {1, 3, 4}))
    assert loads(dealer, [2] * 20) == {1: 10, 3: 15, 4: 15}
