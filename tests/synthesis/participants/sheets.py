"""An accuracy sheet, and the steps that a browser takes to count a file into it."""

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from consensus.choosing import choose_forms
from exports.text import digest
from studies.kinds import EvaluationKind
from tests.cast import client_of
from tests.consensus.play import give, make_study, sheet_of

PEOPLE = [(2, 0), (2, 0), (5, 1), (5, 0), (12, 1), (999, 1), (12, 999), (2, 0)]
FILE = b"name,score,mdd\n" + "".join(f"Zebedee{at},{score},{mdd}\n" for at, (score, mdd) in enumerate(PEOPLE)).encode()
CHOICES = {"score": "score", "diagnosis": "mdd", "direction": "high", "missing": "999"} | {
    f"q-{digest('mdd', value, 'positive', 'negative', 'missing')}": meaning
    for value, meaning in (("0", "negative"), ("1", "positive"))
}


def accuracy_sheet(cast):
    choose_forms(cast.review, ["accuracy"], by=cast.lead)
    study, _ = make_study(cast, kinds=())
    assignment = give(cast, study, "accuracy")
    client_of(cast.ann).post(reverse("consensus:add_tests", args=[cast.review.slug, study.pk]), {"names": "Mood-9"})
    return sheet_of(assignment, cast.ann), study.evaluations.get(kind=EvaluationKind.ACCURACY)


def page_of(sheet, test):
    return reverse("synthesis:participant_file", args=[sheet.round.assignment.study.review.slug, sheet.pk, test.pk])


def send(sheet, test, content=FILE, by=None, **data):
    data = CHOICES | data | {"file": SimpleUploadedFile("upload", content)}
    return client_of(by or sheet.author).post(page_of(sheet, test), data, headers={"HX-Request": "true"})


def store(sheet, test, content=FILE, *, replaces=False, **data):
    mark = send(sheet, test, content, **data).context["plan"].mark
    return send(sheet, test, content, store=mark, replace=mark * replaces, **data)
