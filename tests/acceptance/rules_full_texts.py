"""PDFs, and linking reports as one study."""

from django.core.files.base import ContentFile

from references.documents import upload
from references.models import Report
from studies.adding import add_study
from tests.acceptance.rules import MEMBERS, WORKERS, Rule
from tests.references.imports import work


def rules(scene):
    review, slug, by = scene.review, scene.review.slug, scene.cast.lead
    number = review.studies.count()
    reports = [Report(title=scene.typed(f"Fictional report {each}")) for each in "ABC"]
    linked = add_study(review, label=scene.typed(f"Linked {number}"), reports=reports[:2], by=by)
    lone = add_study(review, label=scene.typed(f"Lone {number}"), reports=reports[2:], by=by)
    for report in (scene.cases.blind_full_text.report, None):
        upload(
            review, [ContentFile(f"%PDF-{number} {report}".encode(), name=scene.typed("paper"))], report=report, by=by
        )
    work()
    waiting, file = review.documents.last(), {"files": b"%PDF-1.7"}
    joined = {"report": reports[2].pk, "source": lone.pk}
    return [
        Rule("screening:full_texts", [slug], MEMBERS, queries=["", "view=missing&q=fictional", "view=aside&page=1"]),
        Rule("screening:upload_pdfs", [slug], write=WORKERS, data=file),
        Rule("screening:match_pdfs", [slug], write=WORKERS),
        Rule("screening:document", [slug, waiting], WORKERS, WORKERS, {"report": reports[0].pk}, ["", "q=2020"]),
        Rule("references:pdf", [slug, waiting], MEMBERS),
        Rule("references:upload_pdf", [slug, reports[0]], WORKERS, WORKERS, file),
        Rule("studies:join_report", [slug, linked], WORKERS, WORKERS, joined, ["", "q=fictional"]),
        Rule("studies:split_report", [slug, linked, reports[0]], write=WORKERS),
    ]
