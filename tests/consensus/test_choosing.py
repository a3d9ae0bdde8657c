from datetime import date

import pytest
from django.urls import reverse

from consensus.agreed import agreed_data
from consensus.choosing import choose_forms
from consensus.handover import unfinished_work
from consensus.hints import evidence_for
from consensus.index_tests import add_tests, edit_test
from consensus.models import Dispute
from consensus.modes import Mode
from consensus.outlining import add_evaluations, change_evaluation
from consensus.progress import Stage, progress_of, progress_of_study
from consensus.rounds import outline_of
from consensus.sharing import loads
from consensus.submitting import submit
from notices.due_dates import deadlines, set_due_dates
from notices.duties import duties_in
from reviews.refusal import Refused
from studies.outline import index_tests
from tests.cast import client_of
from tests.consensus.play import VALIDATION, agreed_texts, give, hand_in, make_study, member, save, sheet_of


def use(cast, *keys):
    choose_forms(cast.review, keys, by=cast.lead)


def url(cast, name, *args):
    return reverse(f"consensus:{name}", args=[cast.review.slug, *args])


@pytest.mark.parametrize(("keys", "cause"), [([], "at least one"), (["charms", "robins"], "no form called “robins”")])
def test_a_choice_that_cannot_be_used_is_refused(cast, keys, cause):
    assert cause in client_of(cast.lead).post(url(cast, "choose_forms"), {"forms": keys}).text
    cast.review.refresh_from_db()
    assert cast.review.form_keys == []


def test_one_button_chooses_the_usual_forms_of_a_kind_of_review(cast):
    client = client_of(cast.lead)
    assert 'value="accuracy quadas2"' in client.get(url(cast, "choose_forms")).text
    client.post(url(cast, "choose_forms"), {"forms": "accuracy quadas2"})
    cast.review.refresh_from_db()
    assert set(cast.review.form_keys) == {"accuracy", "quadas2"}


def test_a_stale_page_does_not_undo_another_choice(cast):
    use(cast, "findings")
    with pytest.raises(Refused, match="just chosen Predictor findings"):
        choose_forms(cast.review, ["charms"], by=cast.lead, seen=["charms", "probast"])


def test_a_form_out_of_use_asks_nothing_and_comes_back_with_its_work(cast):
    study, (model,) = make_study(cast)
    charms, probast = give(cast, study, "charms", Mode.SINGLE), give(cast, study, "probast")
    sheet, ann = sheet_of(charms, cast.ann), client_of(cast.ann)
    save(sheet, model, outcome_name="Relapse")
    set_due_dates(cast.review, {"charms": date(2030, 1, 1)}, by=cast.lead)
    use(cast, "probast")
    assert {duty.stage for duty in duties_in(cast.review)} == {"probast"}
    assert deadlines(cast.review, progress_of(cast.review), []) == []
    assert unfinished_work(cast.review, cast.ann)[0] == [probast]
    assert loads(cast.review)[cast.ann].as_reviewer == 1
    assert evidence_for(cast.ann, probast, outline_of(study)) is None
    for name, pk in [("sheet", sheet.pk), ("reconcile", sheet.round_id), ("history", charms.pk)]:
        assert "does not use CHARMS at present" in ann.get(url(cast, name, pk)).text
    assert url(cast, "sheet", sheet.pk) not in ann.get(study.get_absolute_url()).text

    (later,) = add_evaluations(study, by=member(cast.review, cast.ann), models=[model.model], kinds=[VALIDATION])
    use(cast, "charms", "probast")
    hand_in(charms, cast.ann, later, outcome_name="Recurrence")
    assert [agreed_texts(charms, each)["outcome_name"] for each in (model, later)] == ["Relapse", "Recurrence"]


def test_a_review_of_findings_needs_no_outline(cast):
    use(cast, "findings")
    study, _ = make_study(cast, kinds=())
    assignment, ann = give(cast, study, "findings", Mode.SINGLE), client_of(cast.ann)
    assert "Outline" not in ann.get(study.get_absolute_url()).text
    assert ann.get(url(cast, "sheet", sheet_of(assignment, cast.ann).pk), follow=True).status_code == 200
    assert agreed_data(cast.review).left_out("findings") == [study.label]
    hand_in(assignment, cast.ann, None, participants=120)
    assert progress_of_study(study).stage is Stage.AGREED
    assert agreed_data(cast.review).left_out("findings") == []


def test_a_review_of_tests_lists_them_and_never_speaks_of_models(cast):
    use(cast, "accuracy")
    study, _ = make_study(cast, kinds=())
    assignment, ann = give(cast, study, "accuracy"), client_of(cast.ann)
    pages = [ann.get(study.get_absolute_url()), ann.get(url(cast, "add_tests", study.pk))]
    reply = ann.post(url(cast, "add_tests", study.pk), {"names": "Mood-9\nMood-2"})
    assert reply.url == url(cast, "sheet", sheet_of(assignment, cast.ann).pk)
    client_of(cast.bob).post(url(cast, "add_tests", study.pk), {"names": "mood-9"})
    first, _ = study.evaluations.all()
    pages += [ann.get(study.get_absolute_url()), ann.get(url(cast, "edit_evaluation", first.pk))]
    assert not any(word in page.text.lower() for page in pages for word in ("model", "develop"))
    with pytest.raises(Refused, match="cannot be reclassified"):
        change_evaluation(first, Dispute.Change.RECLASSIFY, by=member(cast.review, cast.ann), reason="")


def test_studies_share_a_test_which_is_renamed_for_all_only_when_asked(cast):
    use(cast, "accuracy")
    lead, studies = member(cast.review, cast.lead), [cast.review.studies.create(label=each) for each in "AB"]
    one, other = (add_tests(study, by=lead, names=["Mood-9"])[0] for study in studies)
    assert one.model == other.model
    edit_test(one, by=lead, name="Mood Scale 9", cohort="", everywhere=True, seen={})
    edit_test(other, by=lead, name="Mood-2", cohort="", everywhere=False, seen={})
    assert [each.name for each in index_tests(cast.review)] == ["Mood Scale 9", "Mood-2"]
    with pytest.raises(Refused, match="already has an index test"):
        edit_test(one, by=lead, name="mood-2", cohort="", everywhere=True, seen={})


def test_a_study_with_only_tests_is_agreed_without_the_forms_for_models(cast):
    use(cast, "charms", "accuracy")
    study, _ = make_study(cast, kinds=())
    charms, accuracy = (give(cast, study, key, Mode.SINGLE) for key in ("charms", "accuracy"))
    (test,) = add_tests(study, by=member(cast.review, cast.ann), names=["Mood-9"])
    with pytest.raises(Refused, match="Outline the study first"):
        submit(sheet_of(charms, cast.ann), by=cast.ann)
    hand_in(accuracy, cast.ann, test, target_condition="Gloom")
    progress = progress_of_study(study)
    assert (progress.stage, progress.forms["charms"].stage, progress.tasks) == (Stage.AGREED, Stage.NOT_NEEDED, [])
    assert loads(cast.review)[cast.ann].unfinished == 0
    assert agreed_data(cast.review).left_out("charms") == []
