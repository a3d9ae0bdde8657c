import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from consensus.assigning import assign
from consensus.choosing import choose_forms
from consensus.deciding import decide, refer_the_rest
from consensus.modes import Mode, Team
from consensus.outlining import add_evaluations
from consensus.reconciling import comparison_of
from consensus.saving import save_answer
from consensus.submitting import submit
from consensus.topics import Action
from consensus.values import STUDY, RowId, given
from reviewapp.examples.practice import add_practice_review
from reviews.invitations import invite
from reviews.models import Review, Role
from reviews.setup import create_review
from reviews.team import remove_member
from studies.adding import add_study
from studies.kinds import EvaluationKind
from tests.cast import client_of, person


def assigned(cast, label, team=None):
    study = add_study(cast.review, label=label, reports=[], by=cast.lead)
    lead = cast.review.members.get(user=cast.lead)
    add_evaluations(study, by=lead, models=[label], kinds=[EvaluationKind.DEVELOPMENT])
    team = team or Team(Mode.DUAL, cast.ann, cast.bob, cast.third)
    return assign(study, "charms", team, by=cast.lead).rounds.get()


def answer(round_, by, country):
    sheet = round_.sheets.get(author=by)
    save_answer(sheet, by=by, evaluation=STUDY, row=RowId("study"), key="country", value=given(country), version=0)
    submit(sheet, by=by)


def differing(cast, label, **details):
    round_ = assigned(cast, label, **details)
    answer(round_, round_.first, "Examplia")
    answer(round_, round_.second, "Samplestan")
    return round_


def page(user, view, review=None):
    response = client_of(user).get(reverse(view, args=[review.slug] if review else []))
    assert response.status_code == 200
    return response


def step_of(user, review):
    return page(user, "overview", review).context["step"]


def test_a_newcomer_is_offered_the_examples_until_they_have_them(db, django_capture_on_commit_callbacks):
    newcomer = person("Newcomer")
    client = client_of(newcomer)
    assert "Start with the examples" in client.get("/").text
    for _ in range(2):
        with django_capture_on_commit_callbacks(execute=True):
            job_page = client.post(reverse("add_examples")).url
    home = client.get(job_page, follow=True)
    assert Review.objects.count() == 3
    assert "Add the example" not in home.text
    assert home.context["first"].step.title == "Screen the titles and abstracts"

    finished = page(newcomer, "overview", Review.objects.get(example="depression-relapse"))
    assert "An example: your own copy" in finished.text
    assert "10.1002/14651858.CD013491.pub2" in finished.text
    assert finished.context["step"].title == "Download the tables"


def test_home_puts_real_work_before_practice_and_a_waiting_colleague_first(cast):
    add_practice_review(cast.ann)
    assigned(cast, "Ash 2020")
    assert page(cast.ann, "home").context["first"].step.title == "Ash 2020: extract CHARMS"
    round_ = differing(cast, "Yew 2021")
    home = page(cast.ann, "home")
    assert home.context["first"].step.url == round_.get_absolute_url()
    assert home.text.count("btn-primary") == 1
    assert [example.key for example in home.context["offered"]] == ["depression-relapse", "test-accuracy"]


def test_home_lists_only_the_reviews_that_a_person_is_in_now(cast):
    assert cast.review.title in page(cast.viewer, "home").text
    remove_member(cast.review.members.get(user=cast.viewer), by=cast.lead)
    for user in (cast.viewer, cast.outsider):
        assert cast.review.title not in page(user, "home").text


def test_a_lead_is_taken_through_the_set_up_in_order(db):
    lead = person("Lead")
    review = create_review(lead=lead, title="A fictional review")
    assert step_of(lead, review).title == "Choose the forms"
    choose_forms(review, ["charms", "probast"], by=lead)
    assert step_of(lead, review).title == "Set out the PICOTS"
    Review.objects.update(**{field: "Stated" for field in Review.PICOTS if field != "comparator"})
    assert step_of(lead, review).title == "Invite the team"
    invite(review, role=Role.REVIEWER, invitee="", by=lead)
    assert step_of(lead, review).title == "Import the searches, or add the studies"
    add_study(review, label="Ash 2020", reports=[], by=lead)
    assert step_of(lead, review).title == "Assign the studies"


def test_a_lead_who_works_alone_is_not_sent_back_to_the_set_up(cast):
    cast.review.members.exclude(user=cast.lead).delete()
    charms = assigned(cast, "Ash 2020", team=Team(Mode.SINGLE, cast.lead))
    assert step_of(cast.lead, cast.review).title == "Ash 2020: extract CHARMS"
    answer(charms, cast.lead, "Examplia")
    assert step_of(cast.lead, cast.review).text == "1 study has a form that is not assigned yet."
    probast = assign(charms.assignment.study, "probast", Team(Mode.SINGLE, cast.lead), by=cast.lead)
    submit(probast.rounds.get().sheets.get(), by=cast.lead)
    assert step_of(cast.lead, cast.review).title == "Download the tables"


def test_a_lead_is_sent_to_work_that_nobody_can_do(cast):
    round_ = differing(cast, "Ash 2020", team=Team(Mode.DUAL, cast.ann, cast.bob))
    refer_the_rest(round_, by=cast.ann, reason="We cannot agree.")
    step = step_of(cast.lead, cast.review)
    assert (step.text, step.url) == (
        "Ash 2020 needs a third reviewer, and none is named.",
        reverse("consensus:reassign", args=[cast.review.slug, round_.assignment_id]),
    )
    assigned(cast, "Yew 2021")
    remove_member(cast.review.members.get(user=cast.bob), by=cast.lead)
    assert step_of(cast.lead, cast.review).title == "Find someone for 2 stuck tasks"
    assert step_of(cast.third, cast.review).title == "Nothing is waiting for you"


def test_the_overview_counts_stages_and_loads_and_shows_no_answer(cast):
    differing(cast, "Ash 2020")
    answer(assigned(cast, "Yew 2021"), cast.ann, "Blindland")
    add_study(cast.review, label="Oak 2022", reports=[], by=cast.lead)
    overview = page(cast.viewer, "overview", cast.review)
    assert all(text in overview.text for text in ("2 of 3", "1 reconciling", "1 in progress", "3 not assigned"))
    loads = [(load.task.member.user, load.counts) for load in overview.context["loads"]]
    assert loads == [(cast.bob, [0, 0, 1, 1]), (cast.ann, [0, 0, 1, 0])]
    assert "Blindland" not in overview.text
    assert "Leading this review" not in overview.text


def test_my_work_groups_tasks_and_then_says_whom_i_wait_for(cast):
    assigned(cast, "Fill 2020")
    differing(cast, "Reconcile 2020")
    signing = differing(cast, "Sign 2020")
    topics = {key: 0 for key, topic in comparison_of(signing).topics.items() if topic.needs_pair}
    decide(signing, by=cast.bob, action=Action.FIRST, topics=topics)
    referred = differing(cast, "Decide 2020", team=Team(Mode.DUAL, cast.bob, cast.third, cast.ann))
    refer_the_rest(referred, by=cast.bob, reason="We cannot agree.")
    answer(assigned(cast, "Wait 2020"), cast.ann, "Examplia")
    assigned(cast, "Theirs 2020", team=Team(Mode.DUAL, cast.bob, cast.third, cast.ann))

    work = page(cast.ann, "my_work", cast.review)
    assert [(kind.heading, [task.study.label for task in tasks]) for kind, tasks in work.context["groups"]] == [
        ("For you to decide as third reviewer", ["Decide 2020"]),
        ("To sign off", ["Sign 2020"]),
        ("To reconcile", ["Reconcile 2020"]),
        ("To fill in", ["Fill 2020"]),
    ]
    assert [(task.study.label, task.member.user) for task in work.context["awaited"]] == [("Wait 2020", cast.bob)]


def test_an_empty_work_list_says_why(cast):
    def why(user):
        return page(user, "my_work", cast.review).text

    assert "no studies yet" in why(cast.ann)
    round_ = assigned(cast, "Ash 2020")
    answer(round_, cast.ann, "Examplia")
    assert "You have done your part" in why(cast.ann)
    assert "You are a third reviewer" in why(cast.third)
    assert "No study has been assigned to you" in why(cast.spare)
    assert "viewers are not given studies" in why(cast.viewer)
    answer(round_, cast.bob, "Examplia")
    assert "Everything that you were given is agreed" in why(cast.ann)


@pytest.mark.parametrize("view", ["home", "overview", "my_work"])
def test_the_number_of_queries_does_not_grow_with_the_review(cast, view):
    team, client = Team(Mode.DUAL, cast.lead, cast.bob, cast.third), client_of(cast.lead)
    url, counts = reverse(view, args=[] if view == "home" else [cast.review.slug]), []
    for batch in (range(1), range(1, 5)):
        for number in batch:
            differing(cast, f"Ash {number}", team=team)
            answer(assigned(cast, f"Yew {number}", team=team), cast.lead, "Examplia")
        with CaptureQueriesContext(connection) as queries:
            client.get(url)
        counts.append(len(queries))
    assert counts[0] == counts[1]
