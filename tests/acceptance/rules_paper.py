"""The paper beside the form."""

from django.core.files.base import ContentFile

from studies.adding import add_study
from studies.papers import add_pdfs
from tests.acceptance.rules import MEMBERS, WORKERS, Rule
from tests.references.imports import work
from tests.references.pdfs import BODY, pdf


def rules(scene):
    review, slug, by = scene.review, scene.review.slug, scene.cast.lead
    study = add_study(review, label=f"Fictional paper {review.studies.count()}", reports=[], by=by)
    add_pdfs(study, [ContentFile(pdf((12, study.label), *BODY), name=scene.typed("paper"))], by=by)
    work()
    document = review.documents.last()
    return [
        Rule("consensus:upload_paper", [slug, study], write=WORKERS, data={"files": b"%PDF-1.7"}),
        Rule("references:pdf_sizes", [slug, document], MEMBERS),
        Rule("references:pdf_words", [slug, document], MEMBERS),
        Rule("references:pdf_page", [slug, document, 1, 800], MEMBERS),
    ]
