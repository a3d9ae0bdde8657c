import random
import re
from contextlib import suppress
from html import unescape

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from references.merging import merge, separate
from references.models import Record, Report
from reviews.refusal import Refused
from screening import voting
from screening.flow import ArmCounts, Box
from screening.flow_boxes import all_lines, notes
from screening.flow_counting import flow_of, records_in
from screening.flow_settings import set_flow
from screening.importing import impose
from screening.models import Case
from screening.rules import Ballot, Choice
from studies.adding import add_study, link_report, unlink_report
from studies.excluding import exclude_study, include_again
from studies.linking import join_report
from tests.cast import client_of
from tests.references.imports import add_search, fictional, undo_search
from tests.screening.play import (
    FULL_TEXTS,
    add_cases,
    ballot,
    both_vote,
    cases_at,
    decide,
    full_text_of,
    set_rules,
    vote,
)

PAGE = "/r/trial-run/screening/prisma/"


def included(cast, count):
    return [both_vote(cast, full_text_of(cast, case), "include").report for case in add_cases(cast, count)]


def test_imports_and_votes_reach_the_cochrane_reviews_counts(cast):
    set_rules(cast, votes="one")
    add_search(cast, [fictional(number) for number in range(5365)])
    add_search(cast, [fictional(number) for number in range(2599)], source="Embase")
    add_search(cast, [fictional(9000)], source="Citation searching", arm="other")
    set_flow(cast.review, has_one_arm=True, typed=None, by=cast.lead)
    for place, case in enumerate(reversed(cases_at(cast))):
        voting.vote(cast.review, case.pk, Ballot(Choice.INCLUDE if place < 50 else Choice.EXCLUDE), by=cast.ann)
    for case, choice in zip(
        cases_at(cast, FULL_TEXTS), [4] * 30 + [1] * 7 + ["awaiting"] + ["include"] * 12, strict=True
    ):
        both_vote(cast, case, choice)
    first, second = cast.review.studies.all()[:2]
    join_report(first, second.reports.get(), source=second, by=cast.lead)

    flow = flow_of(cast.review)
    (arm,) = flow.arms
    assert [*arm.sources.values()] == [5365, 2599, 1]
    assert (arm.identified, arm.duplicates, arm.screened, arm.assessed) == (7964 + 1, 2599, 5366, 50)
    assert arm.reasons == {"Wrong study design": 30, "Wrong population": 7}
    assert (arm.awaiting, flow.reports, flow.studies) == (1, 12, 11)
    assert arm.records_waiting == arm.reports_waiting == 0


def act(cast, rng):
    """One step that a team might take."""
    review, lead, pick = cast.review, cast.lead, rng.choice
    records, studies = list(Record.objects.of(review).order_by("pk")), list(review.studies.order_by("pk"))
    cases = list(Case.objects.filter(plan__review=review, is_active=True).select_related("plan").order_by("pk"))
    steps = ["import", "undo", "merge", "separate", "one", "back", "decide", "impose", "link", "unlink", "join"]
    step = pick([*steps, "late", "again", "hand", *["both"] * 8]) if cases else "import"
    if step == "import":
        entries = [fictional(number) for number in rng.sample(range(25), 5)]
        add_search(cast, entries, source=pick(["MEDLINE", "Embase"]), arm=pick(["database", "register", "other"]))
        return
    waiting = [each for each in cases if not each.outcome]
    case = pick(waiting if waiting and step in ("both", "impose") else cases)
    choice = pick(["include"] * 5 + ([1, 2, "not_retrieved", "ongoing", "awaiting"] if case.report_id else ["exclude"]))
    if step == "undo":
        undo_search(cast, pick(records).search)
    elif step == "merge":
        merge(review, [pick(records).pk, pick(records).pk], by=lead)
    elif step == "separate":
        separate(review, pick([each for each in records if each.duplicate_of_id] or records), by=lead)
    elif step == "both":
        both_vote(cast, case, choice)
    elif step == "one":
        vote(cast, case, pick([cast.ann, cast.bob]), choice)
    elif step == "back":
        voting.take_back(review, case.pk, by=cast.ann)
    elif step == "decide":
        decide(cast, case, pick([lead, cast.ann]), choice, "On reflection")
    elif step == "impose":
        impose(case, ballot(cast, choice), by=lead)
    elif step == "hand":
        add_study(review, label=f"By hand {rng.random()}", reports=[Report(title="Fictional")], by=lead)
    elif studies:
        study, report = pick(studies), pick(list(review.reports.order_by("pk")))
        if step == "late":
            exclude_study(study, reason=pick(["wrong  population", "Retracted"]), by=lead)
        elif step == "again":
            include_again(study, by=lead)
        elif step == "join" and (source := report.studies.exclude(pk=study.pk).first()):
            join_report(study, report, source=source, by=lead)
        else:
            (unlink_report if step == "unlink" else link_report)(study, report, by=lead)


def listed(review, *boxes):
    return sorted(pk for box in boxes for pk in records_in(review, box).values_list("pk", flat=True))


@pytest.mark.parametrize("seed", range(4))
def test_after_any_steps_each_record_ends_in_one_box_and_each_box_equals_its_list(cast, seed):
    rng, review = random.Random(seed), cast.review
    ends = set(Box) - {Box.IDENTIFIED, Box.SCREENED, Box.SOUGHT, Box.ASSESSED}
    for step in range(80):
        with suppress(Refused):
            act(cast, rng)
        flow = flow_of(review)
        assert all(arm[box] >= 0 for arm in flow.arms for box in Box)
        if step % 8 == 7:
            assert listed(review, *ends) == listed(review, Box.IDENTIFIED)
            assert all(sum(flow.arms, ArmCounts())[box] == len(listed(review, box)) for box in Box)
            for line in all_lines(flow):
                assert not line.box or records_in(review, line.box, line.arm, line.part).count() == line.number, line


def test_a_late_exclusion_moves_a_report_unless_another_study_still_has_it(cast):
    shared, _ = included(cast, 2)
    first, second = shared.studies.get(), cast.review.studies.exclude(reports=shared).get()
    link_report(second, shared, by=cast.lead)
    exclude_study(first, reason="Retracted", by=cast.lead)
    flow = flow_of(cast.review)
    assert (flow.reports, flow.studies, flow.arms[0].excluded) == (2, 1, 0)
    exclude_study(second, reason="wrong population", by=cast.lead)
    flow = flow_of(cast.review)
    assert (flow.reports, flow.studies, flow.arms[0].reasons) == (0, 0, {"Retracted": 1, "Wrong population": 1})


def test_a_study_added_by_hand_is_not_passed_off_as_screened(cast):
    included(cast, 1)
    add_study(cast.review, label="Alder 2020", reports=[Report(title="Fictional")], by=cast.lead)
    flow = flow_of(cast.review)
    assert (flow.studies, flow.unscreened_studies, flow.reports, flow.arms[0].assessed) == (2, 1, 2, 1)
    assert "Reports added without screening" in client_of(cast.viewer).get(PAGE).text


def test_imported_decisions_are_labelled(cast):
    impose(add_cases(cast, 2)[0], Ballot(Choice.EXCLUDE), by=cast.lead)
    assert "imported from screening done elsewhere: 1 on titles" in notes(flow_of(cast.review))[0].text


def test_every_link_opens_as_many_records_as_its_line_says(cast):
    add_search(cast, [fictional(number) for number in range(4)], source="<b>MEDLINE</b>")
    add_search(cast, [fictional(number) for number in range(3, 6)], source="Contacts", arm="other")
    for case, choice in zip(cases_at(cast), [1, 2, "include", "ongoing", 1], strict=False):
        both_vote(cast, full_text_of(cast, case), choice)
    client = client_of(cast.viewer)
    page = client.get(PAGE).text
    links = re.findall(rf'<a href="({PAGE}\w+/\w+/[^"]*)">.*?=\s(\d+)\)', page)
    assert len(links) > 15
    assert "<b>MEDLINE" not in page
    for address, count in links:
        assert client.get(unescape(address)).context["page"].paginator.count == int(count)
    assert client.get(PAGE + "all/excluded/?view=gone").url == PAGE
    assert client.get(PAGE + "all/nothing/").status_code == 404


def test_a_larger_review_takes_no_more_queries(cast):
    client, counts = client_of(cast.lead), []
    for start in (0, 10):
        for case in add_cases(cast, 3, start):
            both_vote(cast, full_text_of(cast, case), "include")
        with CaptureQueriesContext(connection) as captured:
            client.get(PAGE)
        counts.append(len(captured))
    assert counts[0] == counts[1]
