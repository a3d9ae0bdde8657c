import pytest

from reviews.amendments import amendments_of
from screening.highlighting import highlight
from tests.cast import client_of
from tests.screening.play import add_cases, both_vote, full_text_of, vote

URL = "/r/trial-run/screening/criteria/"


def post(cast, path, **changes):
    client = client_of(cast.lead)
    shown = {field.name: field.value() or "" for field in client.get(path).context["form"]}
    return client.post(path, shown | changes)


@pytest.mark.parametrize(
    ("path", "change"),
    [
        (f"{URL}edit/", {"inclusion": "Adults only"}),
        (f"{URL}reasons/", {"label-1": "Wrong setting"}),
        ("/r/trial-run/screening/abstracts/rules/", {"votes": "one"}),
        ("/r/trial-run/protocol/edit/", {"outcome": "Relapse"}),
    ],
)
def test_after_the_first_vote_a_change_needs_a_reason_and_is_an_amendment(cast, path, change):
    vote(cast, add_cases(cast, 1)[0], cast.ann, "include")
    assert "reason" in post(cast, path, **change).context["form"].errors
    post(cast, path, reason="The pilot showed a gap", **change)
    assert [each.reason for each in amendments_of(cast.review)] == ["The pilot showed a gap"]


def test_reasons_are_reordered_reworded_and_retired_without_losing_a_vote(cast):
    full_text = both_vote(cast, full_text_of(cast, add_cases(cast, 1)[0]), 1)
    first, second, third, fourth = cast.review.reasons.all()
    changes = {f"label{first.pk}": "", f"label{second.pk}": "No model", f"place{fourth.pk}": 2}
    post(cast, f"{URL}reasons/", reason="Clearer", **changes)
    assert [each.label for each in cast.review.reasons.current()] == [fourth.label, "No model", third.label]
    full_text.refresh_from_db()
    assert full_text.reason.label == first.label


def test_keywords_match_whole_words_endings_and_phrases_and_the_longest_wins():
    text = "Predicting RISK-scores (n=3) in rats, rather than non risk scores"
    found = highlight(text, "predict*, risk score*\n(n=3); *", "rat, rats, non risk scores")
    assert "".join(each for each, _ in found) == text
    assert [each for each in found if each[1]] == [
        ("Predicting", "include"),
        ("RISK-scores", "include"),
        ("(n=3)", "include"),
        ("rats", "exclude"),
        ("non risk scores", "exclude"),
    ]
