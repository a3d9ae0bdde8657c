"""Importing a spreadsheet. An upload is its uploader's alone."""

from django.core.files.base import ContentFile

from intake.uploading import receive
from tests.acceptance.rules import LEAD, WORKERS, Rule
from tests.references.imports import work

SPREADSHEET = b"Study,Participants,Predictors,Outcome,Analysis\nWillow 2021,Low,Low,Low,High\n"


def rules(scene):
    slug, lead = scene.review.slug, scene.cast.lead
    file = ContentFile(SPREADSHEET, name=scene.typed("ratings.csv"))
    upload = receive(scene.review, file, by=lead, reviewer=None, submits=True)
    work()
    place, seen = [slug, upload.key], {"seen": str(upload.job.key)}
    return [
        Rule("intake:uploads", [slug], WORKERS, LEAD, {"file": SPREADSHEET, "whose": "agreed"}),
        Rule("intake:upload", place, LEAD),
        Rule("intake:correct", place, write=LEAD, data=seen),
        Rule("intake:confirm", place, write=LEAD, data=seen),
        Rule("intake:discard", place, write=LEAD),
    ]
