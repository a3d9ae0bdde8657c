"""A small fictional installation, and the ways in which two installations are compared."""

import hashlib
import io
import json
from zipfile import ZipFile

from django.apps import apps
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import call_command

from backups.archive import MANIFEST
from references import documents
from references.models import Document
from reviewapp.examples.practice import add_practice_review
from reviews.jobs import run_job
from reviews.models import Job
from tests.cast import person
from tests.references.pdfs import paper
from writeup.snapshots import take_snapshot

TABLES = ("data", "screening-decisions", "prisma", "performance", "risk-of-bias-rows", "agreement")


def practice_part_way():
    """With agreed and blind sheets, votes, a PDF and a snapshot."""
    lead = person("Lead")
    review = add_practice_review(lead)
    report = review.studies.order_by("pk")[0].reports.get()
    documents.upload(review, [paper(report)], report=report, by=lead)
    for job in Job.objects.all():
        run_job(job.pk)
    take_snapshot(review, name="First draft", by=lead)
    return review


def add_upload(cast, content=b"%PDF-fictional"):
    document = Document(review=cast.review, added_by=cast.lead, name="fictional.pdf")
    document.file.save("", ContentFile(content))
    return document


def tables(folder):
    for name in TABLES:
        call_command("export", "practice", name, output=folder / f"{name}.csv", stdout=io.StringIO())
    return {name: (folder / f"{name}.csv").read_bytes() for name in TABLES}


def everything():
    """Each row of each model as Django reads it, and each PDF's checksum, as plain JSON."""
    found = {
        model._meta.label: list(model._base_manager.order_by("pk").values())
        for model in apps.get_models(include_auto_created=True)
        if model._meta.label != "sessions.Session"
    }
    for name in Document._base_manager.values_list("file", flat=True):
        with default_storage.open(name) as file:
            found[name] = hashlib.sha256(file.read()).hexdigest()
    return json.loads(json.dumps(found, default=repr))


def rewrite(path, members=(), **changes):
    """Changes the manifest, and replaces members or, given None, removes them."""
    with ZipFile(path) as zipped:
        content = {name: zipped.read(name) for name in zipped.namelist()}
    content[MANIFEST] = json.dumps(json.loads(content[MANIFEST]) | changes)
    with ZipFile(path, "w") as zipped:
        for name, data in (content | dict(members)).items():
            if data is not None:
                zipped.writestr(name, data)
