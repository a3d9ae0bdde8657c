import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from consensus.assigning import reassign
from consensus.models import Dispute
from consensus.modes import Mode, Team
from studies.models import Evaluation, PredictionModel
from tests.cast import client_of
from tests.consensus.play import give, hand_in, last_round, make_study, save, sheet_of
from tests.reviews.racing import race


def url(view, subject):
    return reverse(f"consensus:{view}", args=["trial-run", subject.pk])


def page(user, study):
    return client_of(user).get(url("study", study)).text


def post(user, view, subject, **data):
    return client_of(user).post(url(view, subject), data)


def assigned(cast, label="Fictional 2020"):
    study, _ = make_study(cast, label, kinds=())
    give(cast, study, "charms")
    return study


def outline(study):
    return [str(each) for each in study.evaluations.current()]


def test_the_page_shows_a_sheets_progress_and_nothing_of_its_answers(cast, toy):
    study, (evaluation,) = make_study(cast)
    sheet = sheet_of(give(cast, study, "toy"), cast.ann)
    save(sheet, evaluation, method="Marked answer")
    for person in (cast.bob, cast.lead, cast.viewer):
        text = page(person, study)
        assert '<span>Ann (fictional)</span><span class="tag tag-accent">In progress' in text
        assert "Marked answer" not in text
        assert sheet.get_absolute_url() not in text


def test_a_finished_form_links_to_its_round_and_its_agreed_answers(cast, toy):
    study, (evaluation,) = make_study(cast)
    assignment = give(cast, study, "toy")
    for person in (cast.ann, cast.bob):
        hand_in(assignment, person, evaluation, size=100)
    text = page(cast.viewer, study)
    for link in (url("reconcile", last_round(assignment)), url("agreed", assignment), url("history", assignment)):
        assert f'href="{link}"' in text


def test_a_replaced_reviewer_can_still_reach_their_sheet(cast):
    study = assigned(cast)
    assignment = study.assignments.get()
    link = sheet_of(assignment, cast.bob).get_absolute_url()
    reassign(assignment, Team(Mode.DUAL, cast.ann, cast.spare), by=cast.lead, reason="On leave")
    assert link in page(cast.bob, study)
    assert link not in page(cast.lead, study)


def test_the_page_takes_no_more_queries_for_fourteen_models(cast):
    study, client, counts = assigned(cast), client_of(cast.ann), []
    for names in ("First", "\n".join(f"Model {number}" for number in range(13))):
        post(cast.ann, "outline", study, work="developed", names=names)
        with CaptureQueriesContext(connection) as queries:
            client.get(url("study", study))
        counts.append(len(queries))
    assert counts[0] == counts[1]


@pytest.mark.django_db(transaction=True)
def test_two_clicks_at_once_make_one_outline_and_each_opens_its_own_sheet(cast):
    study, people = assigned(cast), (cast.ann, cast.bob)
    clients = [client_of(each) for each in people]
    replies = race(*(lambda each=each: each.post(url("start_outline", study), {"work": "both"}) for each in clients))
    assert outline(study) == ["Fictional 2020 model: development", "Fictional 2020 model: validation"]
    sheets = [sheet_of(study.assignments.get(), each) for each in people]
    assert [each.url for each in replies] == [each.get_absolute_url() for each in sheets]


def test_a_late_click_on_another_choice_changes_nothing_and_says_so(cast):
    study = assigned(cast)
    post(cast.ann, "start_outline", study, work="developed")
    reply = client_of(cast.bob).post(url("start_outline", study), {"work": "both"}, follow=True)
    assert "just before you, and differently" in reply.text
    assert len(outline(study)) == 1


def test_only_the_pair_or_a_lead_can_outline(cast):
    study = assigned(cast)
    for person in (cast.third, cast.viewer):
        assert post(person, "start_outline", study, work="both").status_code == 403
    assert outline(study) == []


def test_a_pasted_list_of_models_is_validated_in_each_cohort(cast):
    study = assigned(cast)
    post(
        cast.ann,
        "outline",
        study,
        work="both",
        names="1. Lasso\r\n2. Forest\r\n3. lasso ",
        cohorts="Leiden, 2010\nOslo",
    )
    assert outline(study) == [
        *(f"{name}: development" for name in ("Lasso", "Forest")),
        *(f"{name}: validation ({cohort})" for cohort in ("Leiden, 2010", "Oslo") for name in ("Lasso", "Forest")),
    ]


@pytest.mark.parametrize(
    ("view", "data"),
    [("start_outline", {"work": "both"}), ("outline", {"work": "developed", "names": "Recurrence score"})],
)
@pytest.mark.parametrize("is_developed_first", [True, False])
def test_a_validation_and_its_development_share_one_model_in_either_order(cast, view, data, is_developed_first):
    developer, validator = assigned(cast, "Fictional 2018"), assigned(cast)
    if is_developed_first:
        post(cast.bob, view, developer, **data)
    model = f"model-{PredictionModel.objects.get().pk}" if is_developed_first else f"study-{developer.pk}"
    post(cast.ann, "outline", validator, work="known", model=model)
    if not is_developed_first:
        assert outline(developer) == []
        post(cast.bob, view, developer, **data)
    assert validator.evaluations.get().model == developer.evaluations.first().model == PredictionModel.objects.get()


def test_a_validation_is_matched_by_hand_if_the_other_study_has_several_models(cast):
    developer, validator = assigned(cast, "Fictional 2018"), assigned(cast)
    post(cast.ann, "outline", validator, work="known", model=f"study-{developer.pk}")
    post(cast.bob, "outline", developer, work="developed", names="Men; Women")
    assert "choose one under Edit" in page(cast.ann, validator)
    women = PredictionModel.objects.get(name="Women")
    post(cast.ann, "edit_evaluation", validator.evaluations.get(), model=f"model-{women.pk}", cohort="Oslo")
    assert validator.evaluations.get(cohort="Oslo").model == women


def test_two_studies_may_each_have_a_model_of_one_name(cast):
    for label in ("A", "B"):
        post(cast.ann, "outline", assigned(cast, label), work="developed", names="Model 1")
    assert PredictionModel.objects.count() == 2


def test_an_outside_model_is_made_once_however_many_validate_it(cast):
    post(cast.ann, "outline", assigned(cast, "A"), work="outside", names="PredictD", source="King 2008")
    post(cast.ann, "outline", assigned(cast, "B"), work="outside", names="predict d", source="king  2008")
    reply = post(cast.ann, "outline", assigned(cast, "C"), work="outside", names="PredictD", source="Other 2001")
    assert "already has an outside model" in reply.text
    assert PredictionModel.objects.get().evaluations.count() == 2


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"work": "outside", "names": "Typed name"}, "Say where the model was developed"),
        ({"work": "developed", "names": "Typed name" + "x" * 200}, "over 200 characters"),
        ({"work": "both", "names": "\n".join(f"Typed name {n}" for n in range(51))}, "That is 102 evaluations"),
        ({"work": "known", "names": "Typed name", "model": "model-999"}, "Choose the model again"),
    ],
)
def test_a_bad_outline_is_explained_and_what_was_typed_is_kept(cast, data, message):
    reply = post(cast.ann, "outline", assigned(cast), **data)
    assert message in reply.text
    assert "Typed name" in reply.text
    assert not Evaluation.objects.exists()


def test_an_outside_models_name_source_and_cohort_can_be_edited(cast):
    study = assigned(cast)
    post(cast.ann, "outline", study, work="outside", names="PredictD", source="King 2080")
    each = study.evaluations.get()
    post(cast.bob, "edit_evaluation", each, model=f"model-{each.model_id}", name="D", source="King 2008", cohort="Oslo")
    assert outline(study) == ["D: validation (Oslo)"]
    assert "From outside the review: King 2008" in page(cast.ann, study)
    assert "King 2080" in cast.review.events.latest("pk").before


def test_ones_own_evaluation_is_removed_and_restored_at_once(cast):
    study = assigned(cast)
    post(cast.ann, "start_outline", study, work="both")
    validation = study.evaluations.last()
    post(cast.ann, "change_evaluation", validation, change="retire")
    assert len(outline(study)) == 1
    assert 'value="restore"' in page(cast.ann, study)
    post(cast.ann, "change_evaluation", validation, change="restore")
    assert len(outline(study)) == 2


def test_a_partners_evaluation_is_disputed_referred_and_decided(cast):
    study = assigned(cast)
    post(cast.ann, "start_outline", study, work="both")
    validation = study.evaluations.last()
    assert "give them a reason" in post(cast.bob, "change_evaluation", validation, change="retire").text
    post(cast.bob, "change_evaluation", validation, change="retire", reason="A random split")
    dispute = Dispute.objects.get()
    assert 'value="accepted"' in page(cast.ann, study)
    assert 'value="accepted"' not in page(cast.bob, study)
    assert "Give a reason" in post(cast.ann, "settle_dispute", dispute, outcome="referred").text
    post(cast.ann, "settle_dispute", dispute, outcome="referred", reason="Another centre")
    assert "For Third (fictional) to decide" in page(cast.viewer, study)
    post(cast.third, "settle_dispute", dispute, outcome="accepted", reason="One cohort")
    assert outline(study) == ["Fictional 2020 model: development"]
