"""Fictional agreed data, built without a database."""

import zlib
from itertools import count

from consensus.agreed_types import AgreedEvaluation, AgreedPart, AgreedReview, AgreedStudy
from consensus.values import RowId, Value, given
from extraction.charms import CHARMS
from probast.definition import PROBAST
from studies.kinds import EvaluationKind
from writeup.material import AGREED, Material

DEV, VAL = EvaluationKind.DEVELOPMENT, EvaluationKind.VALIDATION
DUAL = "Two reviewers, independently"
ALL_LOW = dict.fromkeys(["d1_rob", "d2_rob", "d3_rob", "d4_rob", "d1_app", "d2_app", "d3_app"], "low")

_ids = count(1)


def values(form, *rows, **answers):
    """A part, from plain answers by key and a dictionary for each row of a repeating section."""
    part = {}
    for slot, cells in enumerate([answers, *rows]):
        for key, value in cells.items():
            row = RowId(form.section_of[key].key, f"r{slot}" if slot else "")
            part.setdefault(row, {})[key] = value if isinstance(value, Value) else given(value)
    return part


def ratings(**answers):
    return AgreedPart(values(PROBAST, **ALL_LOW | answers))


def extracted(*rows, **answers):
    return AgreedPart(values(CHARMS, *rows, **answers))


def evaluation(kind=DEV, model="Score", cohort="", disputed=False, model_id=None, **forms):
    """Evaluations with one name are of one model, unless they are given ids."""
    return AgreedEvaluation(
        next(_ids), kind, model_id or zlib.crc32(model.encode()), model, "", cohort, disputed, forms
    )


def study(label, *evaluations, how=DUAL, **forms):
    done = {key for each in evaluations for key in each.forms}
    return AgreedStudy(next(_ids), label, [], forms, list(evaluations), dict.fromkeys(done, how))


def review(*studies, source=""):
    return AgreedReview("A fictional review", source, {"charms": CHARMS, "probast": PROBAST}, list(studies))


def material_of(data):
    """For agreed data that was made up without a database."""
    material = Material(None)
    material.values[AGREED.key] = data
    return material
