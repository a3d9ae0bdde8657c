import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from consensus.agreed import agreed_data
from consensus.correcting import reopen
from consensus.modes import Mode
from consensus.scope import Scope
from consensus.submitting import submit
from studies.vocabulary import codebook_of
from synthesis.moderators import moderators_in
from synthesis.results import analyse
from synthesis.rows_reading import material_for
from synthesis.saving import STALE
from synthesis.spec import Spec, spec_from_json
from tests.cast import client_of
from tests.consensus.play import VALIDATION, add_row, give, make_study, member, save, sheet_of
from tests.synthesis.made_up import result, sample
from tests.writeup.agreed import ALL_LOW

SETTINGS = {"measure": "c-statistic", "rule": "each", "stages": "external"}


def validate(cast, label, value, mode=Mode.SINGLE, **more):
    study, (evaluation,) = make_study(cast, label, [VALIDATION])
    assignment = give(cast, study, "charms", mode)
    sheet = sheet_of(assignment, cast.ann)
    save(sheet, evaluation, outcome_name="Relapse", horizon="2 years", data_source="trial")
    add_row(sheet, evaluation, **sample())
    row = add_row(sheet, evaluation, **result(value, **more))
    submit(sheet, by=cast.ann)
    return assignment, evaluation, row


class Pages:
    def __init__(self, cast):
        self.cast, self.client = cast, client_of(cast.ann)
        self.validations = [validate(cast, *each) for each in [("Alpha", "0.7"), ("Beta", "0.8"), ("<Gamma>", "0.6")]]
        self.client.post(self.url("add"), SETTINGS)
        self.analysis = cast.review.analyses.get()

    def url(self, name, *args):
        return reverse(f"synthesis:{name}", args=[self.cast.review.slug, *args])

    def get(self):
        return self.client.get(self.analysis.get_absolute_url())

    def post(self, name, **data):
        self.analysis.refresh_from_db()
        sent = {"version": self.analysis.version} | data
        return self.client.post(self.url(name, self.analysis.pk), sent, follow=True)

    @property
    def rows(self):
        return {row.label: row for row in self.get().context["result"].rows}

    @property
    def event(self):
        return self.cast.review.events.latest("pk")


@pytest.fixture
def pages(cast):
    return Pages(cast)


def test_the_page_has_the_result_the_plot_and_each_derivation(pages):
    text = pages.get().text
    assert "from 3 estimates in 3 studies" in text
    assert "Forest plot of the C-statistic" in text
    assert text.count("From participants and events") == 3
    assert "<Gamma>" not in text


def test_a_suggestion_is_saved_in_one_click_once_and_then_no_longer_offered(pages):
    pages.post("remove")
    listed = pages.client.get(pages.url("analyses"))
    form = re.search(rf'action="{pages.url("add")}">(.*?)</form>', listed.text, re.S)[1]
    for _ in range(2):
        made = pages.client.post(pages.url("add"), dict(re.findall(r'name="(\w+)" value="([^"]*)"', form)), follow=True)
    assert made.context["result"].spec == listed.context["suggested"][0].spec
    assert pages.cast.review.analyses.filter(retired_at=None).count() == 1
    assert listed.context["suggested"][0] not in pages.client.get(pages.url("analyses")).context["suggested"]


def test_a_blind_result_is_named_as_not_agreed_and_never_shown(pages):
    validate(pages.cast, "Delta", "0.6543", Mode.DUAL)
    page = pages.get()
    assert page.context["result"].not_agreed == ("Delta",)
    assert "0.654" not in page.text


def test_a_choice_by_hand_survives_a_correction_and_can_be_undone(pages):
    cast, (assignment, evaluation, row) = pages.cast, pages.validations[0]
    pages.post("choose_rows", action="out", rows=pages.rows["Alpha"].key, reason="Children only")
    assert (pages.event.after, pages.event.reason) == ("Left out: Alpha", "Children only")
    items = Scope({evaluation.pk: {"measure_value"}})
    proposal = reopen(assignment, by=member(cast.review, cast.ann), items=items, reason="A slip")
    assert "under correction" in pages.rows["Alpha"].flags
    save(proposal, evaluation, row, measure_value="0.75", measure_horizon="24 months")
    submit(proposal, by=cast.ann)
    corrected = pages.rows["Alpha (24 months)"]
    assert (corrected.value, corrected.left_out) == (0.75, "Left out by hand: Children only")
    assert pages.post("choose_rows", action="rule", rows=corrected.key).context["result"].pooled.k == 3


@pytest.mark.parametrize(
    ("fault", "message"),
    [({"reason": " "}, "Give a reason"), ({"version": 9}, STALE), ({"action": "drop"}, "valid choice")],
)
def test_a_refused_choice_says_why_and_keeps_its_ticks(pages, fault, message):
    key = pages.rows["Beta"].key
    page = pages.post("choose_rows", **{"action": "out", "rows": key, "reason": "Why"} | fault)
    assert message in page.text
    assert f'value="{key}" checked' in page.text
    assert page.context["result"].pooled.k == 3


def test_settings_are_recorded_from_what_to_what_and_a_stale_tab_is_refused(pages):
    settings = SETTINGS | {"title": pages.analysis.title, "method": "wald", "horizons": "24 months"}
    pages.post("performance_settings", **settings)
    assert (pages.event.before, pages.event.after) == (
        "Horizons: any\nInterval: Hartung-Knapp",
        "Horizons: 2 years\nInterval: Wald",
    )
    assert STALE in pages.post("performance_settings", **SETTINGS, version=1).text


def test_the_best_model_rule_needs_the_c_statistic(pages):
    page = pages.post("performance_settings", **SETTINGS | {"measure": "slope", "rule": "best"})
    assert "needs that measure" in page.text


def test_a_new_analysis_takes_the_reviews_minimums(pages):
    pages.post("performance_settings", **SETTINGS, least_in_group=3)
    pages.client.post(pages.url("add"), SETTINGS | {"measure": "slope"})
    assert spec_from_json(pages.cast.review.analyses.last().spec).least_in_group == 3


def test_moderators_are_added_and_dropped(pages):
    (found,) = pages.post("choose_moderators", add="item:charms:data_source").context["result"].explained
    assert found.values == ("Trial",) * 3
    assert pages.post("choose_moderators", add="nothing").status_code == 409
    assert not pages.post("choose_moderators", drop=found.key).context["result"].explained


def test_a_removed_analysis_cannot_change_until_it_is_restored(pages):
    pages.post("remove")
    assert "was removed" in pages.post("choose_moderators", add="risk").text
    pages.post("restore")
    assert pages.event.text.startswith("restored the analysis")
    assert pages.post("choose_moderators", add="risk").context["result"].explained


def test_edge_cases_show_no_nan(pages):
    validate(pages.cast, "Perfect", "1")
    validate(pages.cast, "Reaching", "0.98", lower="0.95", upper="1")
    pages.post("choose_moderators", add="size")
    pages.post("performance_settings", **SETTINGS, least_for_trend=3, least_for_funnel=3)
    assert not re.search(r"\b(nan|inf)\b|>None<", pages.get().text, re.I)
    assert "has no logit" in pages.rows["Perfect"].left_out


def test_reading_a_few_items_gives_what_reading_all_gives(pages):
    cast, (assignment, evaluation, _) = pages.cast, pages.validations[0]
    sheet = sheet_of(give(cast, assignment.study, "probast", Mode.SINGLE), cast.ann)
    save(sheet, evaluation, **ALL_LOW, overall_rob="high", overall_rob_why="Too small")
    submit(sheet, by=cast.ann)
    whole, vocabulary = agreed_data(cast.review), codebook_of(cast.review)
    for keys in [(), tuple(moderators_in(whole.forms, vocabulary))]:
        found = analyse(material_for(cast.review, keys)[0], Spec(moderators=keys), vocabulary)
        assert found == analyse(whole, Spec(moderators=keys), vocabulary)
        assert [row.rating for row in found.rows if row.rating] == ["high"]


def test_queries_do_not_grow_with_the_review(pages):
    counts = []
    for label in ("Delta", "Epsilon"):
        validate(pages.cast, label, "0.7")
        with CaptureQueriesContext(connection) as queries:
            pages.get()
            pages.client.get(pages.url("analyses"))
        counts.append(len(queries))
    assert counts[0] == counts[1]
