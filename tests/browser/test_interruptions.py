"""The network, the server or the session fails in the middle of the work."""

from base64 import b64decode
from contextlib import contextmanager

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from consensus.models import Comment, Row
from consensus.storage import read
from consensus.topics import Action
from consensus.values import STUDY, plain
from reviews.models import Review
from tests.browser.pages import all_saved, box, card
from tests.browser.test_screening import opened, votes_of
from tests.consensus import play
from tests.screening.play import add_cases

PASSWORD = "a fictional pass phrase"
WAIT = {"timeout": 15_000}  # Tries come up to five seconds apart.


@pytest.fixture(autouse=True)
def _failed_requests_are_expected(console_errors):
    yield
    expected = ("Failed to load resource", "htmx:", "Response Status Error Code")
    console_errors[:] = [each for each in console_errors if not each.startswith(expected)]


def sign_in(context, user):
    """In another tab, which changes the CSRF token."""
    user.set_password(PASSWORD)
    user.save()
    Session.objects.all().delete()
    tab = context.new_page()
    tab.goto("/accounts/login/")
    tab.locator("[name=login]").fill(user.email)
    tab.locator("[name=password]").fill(PASSWORD)
    tab.get_by_role("button", name="Sign in", exact=True).click()
    tab.wait_for_url(lambda url: "login" not in url)
    return tab


@contextmanager
def offline(context, user, other):
    context.set_offline(True)
    yield "Not saved"
    context.set_offline(False)


@contextmanager
def restarting(context, user, other):
    statuses = iter([502, 503] * 100)
    context.route("**/*", lambda route: route.fulfill(status=next(statuses), body="No upstream"))
    yield "Not saved"
    context.unroute("**/*")


@contextmanager
def replies_lost(context, user, other):
    def lose(route):
        if route.request.method == "POST":
            route.fetch()
        route.abort()

    context.route("**/*", lose)
    yield "Not saved"
    context.unroute_all(behavior="wait")


@contextmanager
def expired(context, user, other):
    Session.objects.all().delete()
    yield "You are signed out"
    sign_in(context, user).close()


@contextmanager
def taken_over(context, user, other):
    sign_in(context, other).close()
    yield "Somebody else is signed in"
    sign_in(context, user).close()


every_failure = pytest.mark.parametrize("failure", [offline, restarting, replies_lost, expired, taken_over])


@pytest.fixture
def sheet(open_as, cast):
    study, _ = play.make_study(cast)
    return play.sheet_of(play.give(cast, study, "charms"), cast.ann)


def at(page, sheet, section="study", evaluation=STUDY):
    page.goto(f"{sheet.get_absolute_url()}?e={evaluation}&p={section}")
    return page


def texts(sheet):
    return {key: value.text for key, value in plain(read(sheet.author, sheet).get(STUDY, {})).items()}


@pytest.fixture
def round_(open_as, cast):
    study, (evaluation,) = play.make_study(cast)
    assignment = play.give(cast, study, "charms")
    play.hand_in(assignment, cast.ann, evaluation, data_source="trial", centres=3)
    play.hand_in(assignment, cast.bob, evaluation, data_source="registry", centres=4)
    return play.last_round(assignment)


def start_comment(page, round_):
    page.goto(round_.get_absolute_url())
    design = card(page, "Design")
    design.get_by_role("button", name="Discuss").click()
    design.get_by_label("Your comment").fill("See page 3")
    return design.get_by_role("button", name="Comment")


@every_failure
def test_typing_in_a_sheet_is_saved_afterwards_with_no_conflict(open_as, cast, sheet, failure):
    page = at(open_as(cast.ann), sheet)
    with failure(page.context, cast.ann, cast.bob) as message:
        box(page, "country").fill("Nor")
        box(page, "country").blur()
        expect(page.locator("#save-status")).to_contain_text(message)
        box(page, "country").fill("Norway")
    expect(page.locator("#save-status")).to_have_text("All saved", **WAIT)
    assert texts(sheet) == {"country": "Norway"}


@every_failure
def test_votes_are_saved_afterwards_once_and_as_the_voters_own(open_as, cast, failure):
    cases = add_cases(cast, 3)
    page = opened(open_as, cast.ann)
    with failure(page.context, cast.ann, cast.bob) as message:
        page.keyboard.type("ie")
        expect(page.locator("#save-status")).to_contain_text(message)
    expect(page.locator("#save-status")).to_have_text("All saved", **WAIT)
    assert (votes_of(cast.ann), votes_of(cast.bob)) == ([("include", ""), ("exclude", "")], [])
    assert cases[0].steps.count() == 1


@every_failure
def test_a_decision_and_a_comment_are_saved_afterwards_once_and_as_their_authors(open_as, cast, round_, failure):
    page = open_as(cast.ann)
    send = start_comment(page, round_)
    with failure(page.context, cast.ann, cast.bob) as message:
        send.click()
        card(page, "Number of centres").locator("[value=second]").click()
        expect(page.locator("#toast")).to_contain_text(message)
    expect(page.locator(".discussion")).to_contain_text("See page 3", **WAIT)
    expect(card(page, "Number of centres")).to_contain_text("Settled by Ann", **WAIT)
    assert Comment.objects.get().by == round_.decisions.get().by == cast.ann


@pytest.mark.parametrize("failure", [restarting, expired, taken_over])
def test_a_long_form_keeps_its_typing_until_it_can_be_sent(open_as, cast, failure):
    page = open_as(cast.lead)
    page.goto("/r/trial-run/protocol/edit/")
    page.locator("[name=population]").fill("Adults, described at length")
    with failure(page.context, cast.lead, cast.bob):
        page.get_by_role("button", name="Save protocol").click()
        expect(page.locator("#toast")).to_contain_text("what you typed is still here")
    page.get_by_role("button", name="Save protocol").click()
    expect(page.get_by_text("The protocol is saved")).to_be_visible()
    assert Review.objects.get().population == "Adults, described at length"


@pytest.mark.parametrize(("failure", "section"), [(offline, "study"), (replies_lost, "study"), (replies_lost, "other")])
def test_typing_outlives_the_tab_and_is_unreadable_meanwhile(open_as, cast, sheet, failure, section):
    page = at(open_as(cast.ann), sheet)
    context = page.context
    with failure(context, cast.ann, cast.bob) as message:
        box(page, "country").fill("Nor")
        box(page, "country").blur()
        expect(page.locator("#save-status")).to_contain_text(message)
        box(page, "country").fill("Norway")
        with context.expect_event("requestfailed"):
            pass
        (stored,) = page.evaluate("Object.values(localStorage)")
        page.close()
    assert b"Norway" not in b64decode(stored)
    sign_in(context, cast.bob).close()
    partners = play.sheet_of(sheet.round.assignment, cast.bob)
    expect(box(at(context.new_page(), partners), "country")).to_have_value("")

    page = sign_in(context, cast.ann)
    with page.expect_response(lambda reply: "text=Norway" in (reply.request.post_data or "")):
        at(page, sheet) if section == "study" else at(page, sheet, "participants", evaluation_of(sheet))
    all_saved(page)
    assert (texts(sheet), texts(partners)) == ({"country": "Norway"}, {})
    assert page.evaluate("localStorage.length") == 0


def evaluation_of(sheet):
    return sheet.round.assignment.study.evaluations.get().pk


def test_a_comment_that_was_not_saved_outlives_the_tab(open_as, cast, round_):
    page = open_as(cast.ann)
    send = start_comment(page, round_)
    with offline(page.context, cast.ann, cast.bob):
        send.click()
        expect(page.locator("#toast")).to_contain_text("cannot be reached")
        page.close()
    page = page.context.new_page()
    page.goto(round_.get_absolute_url())
    expect(page.locator(".discussion")).to_contain_text("See page 3")


def test_a_double_click_adds_one_row_and_so_does_a_second_try_after_a_lost_reply(open_as, cast, sheet):
    page = at(open_as(cast.ann), sheet, "predictors", evaluation_of(sheet))
    button = page.get_by_role("button", name="Add a predictor")
    with replies_lost(page.context, cast.ann, cast.bob):
        button.click()
        expect(page.locator("#toast")).to_contain_text("not saved")
    button.dblclick(delay=100)
    expect(page.locator(".entry-row")).to_have_count(1)
    assert Row.objects.count() == 1
    button.click()
    expect(page.locator(".entry-row")).to_have_count(2)


def test_a_form_that_is_sent_again_while_the_server_is_slow_creates_one_review(open_as, cast):
    page = open_as(cast.outsider)
    page.goto("/reviews/new/")
    page.locator("[name=title]").fill("Once only")
    posts = []
    page.on("request", lambda request: request.method == "POST" and posts.append(request))
    page.get_by_role("button", name="Create review").evaluate(
        "each => [0, 1, 30].map((ms) => setTimeout(() => each.click(), ms))"
    )
    page.wait_for_url("**/r/**")
    assert len(posts) == Review.objects.filter(title="Once only").count() == 1


def test_opening_one_card_does_not_let_a_partner_sign_an_unseen_change_to_another(open_as, cast, round_):
    for key in ("data_source", "centres"):
        play.settle(round_, cast.ann, key, Action.FIRST)
    page = open_as(cast.bob)
    page.goto(round_.get_absolute_url())
    play.settle(round_, cast.ann, "centres", Action.SECOND)
    card(page, "Design").get_by_role("button", name="Discuss").click()
    expect(page.get_by_label("Your comment")).to_be_visible()
    page.get_by_role("button", name="Sign off").click()
    expect(page.get_by_text("A decision has changed since you opened this page")).to_be_visible()
    page.get_by_role("button", name="Sign off").click()
    expect(page.get_by_text("is agreed.")).to_be_visible()
