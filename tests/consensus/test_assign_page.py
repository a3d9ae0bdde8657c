import pytest
from django.urls import reverse

from consensus.models import Assignment, Sheet
from consensus.modes import Mode, Team
from tests.cast import client_of
from tests.consensus.play import give, hand_in, last_round, make_study

URL = "/r/trial-run/studies/assign/"


@pytest.fixture
def studies(cast):
    return [cast.review.studies.create(label=f"Fictional {number}") for number in range(6)]


def request(studies, charms="dual", probast="dual", **data):
    return {"studies": [each.pk for each in studies], "charms-mode": charms, "probast-mode": probast, **data}


def send(cast, data):
    return client_of(cast.lead).post(URL, data, follow=True)


def test_sharing_evenly_says_who_got_how_many(cast, studies):
    people = [cast.ann.pk, cast.bob.pk, cast.third.pk]
    text = send(cast, request(studies, who="shared", reviewers=people, shared_third="spread")).text
    assert "CHARMS and PROBAST for 6 studies" in text
    assert "Studies each: Ann (fictional) 4, Bob (fictional) 4, Third (fictional) 4." in text
    assert "As third reviewer: Ann (fictional) 2, Bob (fictional) 2, Third (fictional) 2." in text
    assert "No third reviewer" not in text


def test_studies_left_without_a_third_reviewer_are_named(cast, studies):
    data = request(studies[:2], who="shared", reviewers=[cast.ann.pk, cast.bob.pk], shared_third=cast.ann.pk)
    assert "No third reviewer for Fictional 0 and Fictional 1." in send(cast, data).text


def test_a_named_reviewer_always_extracts_and_the_other_checks(cast, studies):
    send(cast, request(studies, "checked", "later", who="named", first=cast.bob.pk, second=cast.ann.pk))
    assert {(each.key, each.team) for each in Assignment.objects.all()} == {
        ("charms", Team(Mode.CHECKED, cast.bob, cast.ann))
    }


def test_the_next_visit_starts_from_the_reviews_plan_with_what_is_left_ticked(cast, studies):
    sample = {"charms-percent": 50, "charms-rest": "checked"}
    send(cast, request(studies[:4], "sample", "single", who="named", first=cast.ann.pk, second=cast.bob.pk, **sample))
    assert Assignment.objects.filter(sampled=True, mode=Mode.DUAL).count() == 2
    context = client_of(cast.lead).get(URL).context
    charms, probast = context["form"].plan_forms
    assert charms.initial == {"mode": "sample", "percent": 50, "rest": "checked"}
    assert probast.initial["mode"] == "single"
    assert [row[:2] for row in context["rows"]] == [(each, True) for each in studies[4:]]


def test_a_team_of_one_has_only_to_press_the_button(cast, studies):
    cast.review.members.exclude(user=cast.lead).delete()
    form = client_of(cast.lead).get(URL).context["form"]
    modes = [each.initial["mode"] for each in form.plan_forms]
    send(cast, request(studies, *modes, who=form.initial["who"], first=form.initial["first"]))
    assert [each.team for each in Assignment.objects.all()] == [Team(Mode.SINGLE, cast.lead)] * 12


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"studies": []}, "Tick at least one study"),
        ({"charms-mode": "later", "probast-mode": "later"}, "Choose a mode for at least one"),
        ({"charms-mode": "sample", "charms-rest": "single"}, "Give a share between 1 and 99"),
        ({"second": ""}, "takes two different people"),
        ({"third": "ann"}, "someone outside the pair"),
        ({"first": "viewer"}, "no longer a lead or reviewer"),
        ({"who": "shared"}, "Tick two or more"),
    ],
)
def test_a_bad_request_is_explained_and_assigns_nothing(cast, studies, change, message):
    people = {key: getattr(cast, value).pk for key, value in change.items() if value in ("ann", "viewer")}
    data = request(studies, who="named", first=cast.ann.pk, second=cast.bob.pk) | change | people
    assert message in send(cast, data).text
    assert not Assignment.objects.exists()


def test_sending_the_page_twice_assigns_once(cast, studies):
    data = request(studies[:1], who="named", first=cast.ann.pk, second=cast.bob.pk)
    send(cast, data)
    assert "already assigned" in send(cast, data).text
    assert Assignment.objects.count() == 2


def test_the_page_is_for_leads_and_for_this_reviews_studies(cast, studies):
    assert client_of(cast.ann).get(URL).status_code == 403
    statuses = [client_of(cast.lead).get(URL, {"study": pk}).status_code for pk in (studies[0].pk, 999, "x")]
    assert statuses == [200, 404, 404]


@pytest.fixture
def half_done(cast, toy):
    study, (evaluation,) = make_study(cast)
    assignment = give(cast, study, "toy")
    hand_in(assignment, cast.ann, evaluation, size=100)
    return assignment


def reassign(cast, assignment, *, preview=False, **data):
    data = {"mode": "dual", "first": cast.ann.pk, "second": cast.bob.pk, "third": cast.third.pk} | data
    address = reverse("consensus:reassign", args=[cast.review.slug, assignment.pk])
    return client_of(cast.lead).post(address, data, headers={"HX-Request": "true"} if preview else {})


def test_the_forecast_says_what_happens_to_each_sheet_and_changes_nothing(cast, half_done):
    before = list(Sheet.objects.values()), cast.review.events.count()
    assert reassign(cast, half_done, preview=True, second=cast.spare.pk).context["forecast"] == [
        "The sheet of Ann (fictional) (submitted) stays in use, as it is.",
        "The sheet of Bob (fictional) (not started) goes out of use. It is kept, and only Bob (fictional) can read it.",
        "Spare (fictional) starts from an empty sheet.",
    ]
    assert "becomes the agreed answers at once" in reassign(cast, half_done, preview=True, mode="single").text
    assert (list(Sheet.objects.values()), cast.review.events.count()) == before


def test_reassigning_takes_a_change_and_a_reason(cast, half_done):
    assert "Nothing is changed yet" in reassign(cast, half_done, reason="Why not").text
    assert "reason" in reassign(cast, half_done, second=cast.spare.pk).context["form"].errors
    reassign(cast, half_done, second=cast.spare.pk, reason="On leave")
    assert last_round(half_done).second == cast.spare


def test_a_form_can_be_started_again(cast, half_done):
    reassign(cast, half_done, start_again="on", reason="Wrong paper")
    assert list(half_done.rounds.order_by("number").values_list("state", flat=True)) == ["cancelled", "answering"]


def test_one_persons_work_is_handed_over_from_the_assign_page(cast, half_done):
    client, address = client_of(cast.lead), reverse("consensus:hand_over", args=[cast.review.slug, cast.bob.pk])
    assert address in client.get(URL).text
    reply = client.post(address, {"successors": [cast.ann.pk], "reason": "Left"}, follow=True)
    assert "Not handed over: Fictional 2020. Everyone you ticked is already in the pair." in reply.text
    reply = client.post(address, {"successors": [cast.spare.pk], "reason": "Left"}, follow=True)
    assert "Handed over 1 form" in reply.text
    assert last_round(half_done).second == cast.spare
