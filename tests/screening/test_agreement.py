from django.urls import reverse

from screening.agreement import agreement_of
from screening.outcomes import set_active
from screening.voting import take_back
from tests.cast import client_of
from tests.screening.play import add_cases, both_vote, decide, full_text_of, refer, set_rules, vote


def test_agreement_is_on_the_blind_votes_of_revealed_records_that_still_count(cast):
    maybe, changed, withdrawn, excluded, duplicate, blind = add_cases(cast, 6)
    both_vote(cast, maybe, "maybe", "include")
    for case in (changed, withdrawn, duplicate):
        both_vote(cast, case, "include", "exclude")
    both_vote(cast, excluded, "exclude")
    vote(cast, changed, cast.bob, "include")
    take_back(cast.review, withdrawn.pk, by=cast.bob)
    set_active(duplicate, is_active=False)
    vote(cast, blind, cast.ann, "include")
    abstracts, full_texts = agreement_of(cast.review)
    assert abstracts.pairs == {(cast.ann.pk, cast.bob.pk): abstracts.overall}
    assert (abstracts.overall.count, abstracts.overall.percent, round(abstracts.overall.kappa.value, 9)) == (4, 50, 0.2)
    assert full_texts.overall.count == 0


def test_conflicts_are_counted_by_how_they_were_settled(cast):
    *conflicts, corrected, either = add_cases(cast, 6)
    discussed, referred, led, _ = (both_vote(cast, each, "include", "exclude") for each in conflicts)
    decide(cast, discussed, cast.ann, "exclude")
    refer(cast, referred, cast.ann)
    decide(cast, referred, cast.third, "exclude", "No model")
    decide(cast, led, cast.lead, "exclude", "No model")
    decide(cast, both_vote(cast, corrected, "exclude"), cast.lead, "include", "Both missed it")
    found = agreement_of(cast.review)[0]
    assert (found.settled, found.unsettled) == ({"discussed": 1, "third": 1, "lead": 1, "either": 0}, 1)
    set_rules(cast, conflicts="either")
    both_vote(cast, either, "include", "exclude")
    assert agreement_of(cast.review)[0].settled["either"] == 2


def test_different_reasons_are_a_conflict_but_agree_on_excluding(cast):
    both_vote(cast, full_text_of(cast, add_cases(cast, 1)[0]), 1, 2)
    found = agreement_of(cast.review)[1]
    assert (found.overall.percent, found.unsettled) == (100, 1)


def test_the_page_says_in_words_what_is_not_defined(cast):
    both_vote(cast, add_cases(cast, 1)[0], "exclude")
    page = client_of(cast.viewer).get(reverse("screening:agreement", args=["trial-run"])).text
    assert "Not defined: every vote was the same" in page
    assert "once two people have voted" in page
