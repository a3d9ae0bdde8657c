import pytest
from django.urls import reverse

from probast.probast_ai import PROBAST_AI
from probast.quadas2 import QUADAS2
from tests.cast import client_of
from tests.consensus.play import give, hand_in, make_study, save, sheet_of


@pytest.mark.parametrize(("form", "table"), [(PROBAST_AI, "probast-ai"), (QUADAS2, "quadas2")], ids=["ai", "quadas"])
def test_two_reviewers_take_a_tool_from_the_sheet_to_its_table(cast, form, table):
    cast.review.form_keys = [form.key]
    cast.review.save()
    study, [evaluation] = make_study(cast, kinds=form.kinds[:1])
    assignment, client = give(cast, study, form.key), client_of(cast.ann)
    sheet = sheet_of(assignment, cast.ann)
    save(sheet, evaluation, q1_1="no")
    page = client.get(reverse("consensus:sheet", args=[cast.review.slug, sheet.pk]), follow=True)
    assert "The answers suggest High" in page.text

    asked = [item for item in form.items_for(form.kinds[0]) if not item.optional]
    answers = {item.key: item.options[0].code for item in asked if not item.when or "apparent" in item.when.codes}
    for user in (cast.ann, cast.bob):
        hand_in(assignment, user, evaluation, **answers)
    page = client.get(reverse("writeup:table", args=[cast.review.slug, f"{table}-detailed"]))
    assert study.label in page.text
    assert "not agreed yet" not in page.text
