import pytest
from django.urls import reverse

from references.models import Report
from reviews.refusal import Refused
from studies.adding import add_study, link_report, unlink_report
from studies.excluding import exclude_study, include_again, remove_study
from studies.forms import LinkForm
from studies.linking import join_report, split_report
from studies.partners import marks_of, signs_between
from tests.cast import client_of
from tests.consensus.play import give
from tests.screening.play import add_cases, both_vote, decide, full_text_of


@pytest.fixture
def cases(cast):
    return [both_vote(cast, full_text_of(cast, each), "include") for each in add_cases(cast, 2)]


@pytest.fixture
def studies(cases):
    return [each.report.studies.get() for each in cases]


def join(cast, studies):
    join_report(studies[0], studies[1].reports.get(), source=studies[1], by=cast.ann)


def included(cast):
    return {each.label: set(each.reports.all()) for each in cast.review.studies.included()}


@pytest.mark.parametrize("has_work", [False, True])
def test_splitting_undoes_linking(cast, cases, studies, has_work):
    before = included(cast)
    if has_work:
        give(cast, studies[1], "charms")
    join(cast, studies)
    assert included(cast) == {studies[0].label: {each.report for each in cases}}
    reasons = [each.exclusion_reason for each in cast.review.studies.filter(reports=None)]
    assert reasons == [f"Same study as {studies[0]}"] * has_work
    assert (split_report(studies[0], cases[1].report, by=cast.ann) == studies[1]) == has_work
    assert included(cast) == before


@pytest.mark.parametrize("has_work", [False, True])
@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_inclusions_given_again_restore_the_linked_study(cast, cases, studies, order, has_work):
    for study in studies if has_work else []:
        give(cast, study, "charms")
    join(cast, studies)
    before = included(cast)
    for case in cases:
        decide(cast, case, cast.lead, 1, "Looked again")
    assert included(cast) == {}
    decide(cast, cases[order[0]], cast.lead, "include", "And again")
    assert list(included(cast).values()) == [{cases[order[0]].report}]
    decide(cast, cases[order[1]], cast.lead, "include", "And again")
    assert included(cast) == before


def test_a_late_exclusion_by_button_outlives_a_change_in_screening(cast, cases, studies):
    lead, args, reason = client_of(cast.lead), [cast.review.slug, studies[0].pk], cast.review.reasons.current()[0].label
    assert f'name="reason" value="{reason}"' in lead.get(reverse("studies:edit", args=args)).text
    exclude_study(studies[0], reason=reason, by=cast.lead)
    decide(cast, cases[0], cast.lead, 1, "Looked again")
    with pytest.raises(Refused, match="Screening has not included"):
        include_again(studies[0], by=cast.lead)
    decide(cast, cases[0], cast.lead, "include", "And again")
    assert cases[0].report.studies.get().exclusion_reason == reason


def test_an_included_report_is_never_left_without_a_study(cast, cases, studies):
    with pytest.raises(Refused, match="needs a study"):
        unlink_report(studies[0], cases[0].report, by=cast.ann)
    with pytest.raises(Refused, match="cannot be removed"):
        remove_study(studies[0], by=cast.lead)
    link_report(studies[1], cases[0].report, by=cast.ann)
    remove_study(studies[0], by=cast.lead)
    assert cases[0].report.studies.get() == studies[1]


def test_a_report_still_in_screening_is_not_offered_or_added_again(cast, cases, studies):
    report = full_text_of(cast, add_cases(cast, 1, start=5)[0]).report
    Report.objects.filter(pk=report.pk).update(doi="10.1000/abc")
    assert list(LinkForm(None, study=studies[0]).reports) == [cases[1].report]
    with pytest.raises(Refused, match="is in screening"):
        add_study(cast.review, label="Ash 2018", reports=[Report(doi="10.1000/ABC")], by=cast.ann)


def test_likely_partners_are_offered_first_and_linked_in_a_click(cast):
    authors = {"A": "Dale C", "B": "Roe B, Fenn D", "C": "Ash, A.; Moss, E.", "D": "Ash A, Roe B"}
    *_, partner, study = (
        add_study(cast.review, label=label, reports=[Report(authors=each)], by=cast.ann)
        for label, each in authors.items()
    )
    ann, path = client_of(cast.ann), reverse("studies:join_report", args=[cast.review.slug, study.pk])
    assert [source.label for _, source, _ in ann.get(path).context["page"]] == ["C", "B", "A"]
    page = ann.post(path, {"report": partner.reports.get().pk, "source": partner.pk}, follow=True)
    assert page.text.count("Split off") == 2


def test_a_shared_registration_number_is_a_sign():
    signs = signs_between(marks_of("Ash A", "(NCT 00000001)"), marks_of("Roe B", "Registered as nct00000001."))
    assert signs.words == ["Registration NCT00000001"]


def test_a_report_cannot_be_split_off_an_excluded_study_and_so_be_included(cast, cases, studies):
    join(cast, studies)
    exclude_study(studies[0], reason="Wrong outcome", by=cast.lead)
    with pytest.raises(Refused, match="Include it again first"):
        split_report(studies[0], cases[1].report, by=cast.ann)
