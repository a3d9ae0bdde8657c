"""Asking a study's authors."""

from correspondence.marking import mark_item
from tests.acceptance.rules import ANN, MEMBERS, WORKERS, Rule
from tests.consensus.play import sheet_of
from tests.references.imports import add_search, fictional
from tests.screening.play import both_vote, cases_at, full_text_of


def rules(scene):
    cast, slug, work = scene.cast, scene.review.slug, scene.open
    sheet = sheet_of(work.charms, cast.ann)
    mark_item(work.charms, by=cast.ann, sheet=sheet, evaluations=[work.evaluation.pk], item="missing_amount")
    search = add_search(cast, [fictional(9713)])
    abstract = next(each for each in cases_at(cast) if each.record.search_id == search.pk)
    case = both_vote(cast, full_text_of(cast, abstract), "awaiting")
    mark = {"evaluations": work.evaluation.pk, "item": "missing_handling"}
    return [
        Rule("correspondence:contacts", [slug], MEMBERS),
        Rule("correspondence:study", [slug, work.study], MEMBERS, WORKERS, {"action": "attempt"}),
        Rule("correspondence:study", [slug, scene.study_elsewhere], data={"action": "attempt"}),
        Rule("correspondence:report", [slug, case.report], MEMBERS, WORKERS, {"action": "attempt"}),
        Rule("correspondence:mark_on_sheet", [slug, sheet], write=ANN, data=mark),
        Rule("correspondence:mark_for_team", [slug, work.charms], write=WORKERS, data=mark),
        Rule("correspondence:mark_report", [slug, case], write=WORKERS),
    ]
