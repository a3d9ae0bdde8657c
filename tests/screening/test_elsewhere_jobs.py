import pytest
from django.urls import reverse

from references.counts import record_counts
from references.writers import to_ris
from reviews.refusal import Refused
from screening import elsewhere_jobs as jobs
from screening.elsewhere import RAYYAN, Instructions, covidence_instructions
from screening.elsewhere_planning import Left
from screening.models import Step
from screening.rules import Choice
from tests.cast import client_of
from tests.references.imports import fictional, finished, preview_entries, preview_file, work
from tests.screening.play import ABSTRACTS, FULL_TEXTS, add_cases, cases_at, vote

PLAIN = Instructions(RAYYAN, ABSTRACTS, {"Included": Choice.INCLUDE, "Excluded": Choice.EXCLUDE})


def rayyan(cast, *marks):
    entries = [fictional(n, notes=f'RAYYAN-INCLUSION: {{"Ada"=>"{mark}"}}', pmid=str(n + 1)) for n, mark in marks]
    return preview_file(cast, b"".join(to_ris(entries)), "articles.ris")


def take(cast, search, instructions):
    job = jobs.start_taking(search, instructions, by=cast.lead)
    finished(job)
    search.refresh_from_db()
    return job


def outcomes(cast, stage=ABSTRACTS):
    return [each.outcome for each in cases_at(cast, stage)]


def test_a_file_that_repeats_records_adds_only_the_new_and_leaves_votes_alone(cast):
    vote(cast, add_cases(cast, 3)[0], cast.ann, "include")
    marks = ["Excluded", "Included", "Included", "Excluded", "Maybe"]
    search = rayyan(cast, *enumerate(marks), (2, "Excluded"))
    finished(jobs.start_preview(search, PLAIN, by=cast.lead))
    search.refresh_from_db()
    foreseen = jobs.findings_of(search).summary
    assert dict(foreseen.left) == {Left.VOTED: 1, Left.CONTRADICTORY: 1, Left.NO_DECISION: 1}
    assert outcomes(cast) == ["", "", ""]
    job = take(cast, search, PLAIN)
    assert jobs.findings_of(search).summary == foreseen
    jobs.taking_job(job, **job.arguments)
    assert outcomes(cast) == ["", "include", "", "exclude", ""]
    counts = record_counts(cast.review)
    assert (counts.all_found, counts.all_duplicates, Step.objects.filter(kind="import").count()) == (5, 0, 2)


def test_covidences_lists_make_studies_and_reasons_and_can_be_withdrawn(cast):
    notes = ["Exclusion reason: wrong OUTCOME; ", "Exclusion reason: Paediatric population; ", ""]
    lists = {
        "irrelevant": [fictional(0)],
        "select": [fictional(1)],
        "excluded": [fictional(n, notes=each) for n, each in enumerate(notes, 2)],
        "included": [fictional(5)],
    }
    studies, searches = cast.review.studies.count(), []
    for key, entries in lists.items():
        searches.append(preview_entries(cast, entries))
        take(cast, searches[-1], covidence_instructions(key))
    assert outcomes(cast) == ["exclude"] + ["include"] * 5
    reasons = [str(each.reason or each.outcome) for each in cases_at(cast, FULL_TEXTS)]
    assert reasons == ["", "Wrong outcome", "Paediatric population", "No reason given", "include"]
    assert cast.review.studies.count() == studies + 1
    for search in searches:
        finished(jobs.start_withdrawal(search, by=cast.lead))
    assert [(each.outcome, each.seats.count()) for each in cases_at(cast)] == [("", 2)] * 6
    assert (outcomes(cast, FULL_TEXTS), cast.review.studies.count()) == ([], studies)


def test_decisions_that_a_vote_rests_on_cannot_be_withdrawn(cast):
    search = rayyan(cast, (0, "Included"))
    take(cast, search, PLAIN)
    vote(cast, cases_at(cast, FULL_TEXTS)[0], cast.ann, "include")
    with pytest.raises(Refused, match="later vote"):
        jobs.start_withdrawal(search, by=cast.lead)


def test_a_lead_is_asked_what_a_spreadsheets_codes_mean(cast):
    search = preview_file(cast, b"Title,Year,Keep\nA fictional score,2020,1\nAn invented trial of tea,2021,0\n")
    client, url = client_of(cast.lead), reverse("screening:elsewhere_file", args=[cast.review.slug, search.pk])

    def post(**data):
        response = client.post(url, data)
        work()
        return response

    post()
    assert "Say what this means." in post(stage="abstracts").text
    assert "Only a full text" in post(stage="abstracts", **{"mark-0": "ongoing", "mark-1": "none"}).text
    post(stage="abstracts", **{"mark-0": "include", "mark-1": "exclude"})
    post(action="import", seen="an earlier preview")
    assert outcomes(cast) == []
    post(action="import", seen=client.get(url).context["search"].job.key)
    assert outcomes(cast) == ["include", "exclude"]
    assert "Imported" in client.get(reverse("screening:elsewhere", args=[cast.review.slug])).text
