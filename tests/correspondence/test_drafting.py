from hypothesis import given
from hypothesis import strategies as st

from correspondence.drafting import Asked, draft


def body(questions):
    return draft(review="A review", label="Alder 2020", citations=[], questions=questions, to="", sender="Ann").body


def test_questions_are_gathered_by_model_and_a_shared_one_is_put_once():
    text = body(
        [Asked("A", "Events", ""), Asked("B", "Events", ""), Asked("B", "Slope", "Why?"), Asked("", "", "Who?")]
    )
    assert "About the study:\n1. Who?\n\nAbout A; B:\n2. Events\n\nAbout B:\n3. Slope. Why?" in text


@given(st.lists(st.builds(Asked, st.sampled_from(["", "A", "B"]), st.sampled_from(["Events", "Slope"]), st.just(""))))
def test_each_topic_is_asked_exactly_once(questions):
    assert all(body(questions).count(each.topic) == 1 for each in questions)
