"""The invented studies of the practice review, and how its partners read them."""

from functools import cache
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from consensus.frame import asked
from consensus.values import STUDY, Content
from consensus.versions import current_version
from probast.definition import PROBAST
from reviewapp.examples.answers import Answers, read_part, read_toml
from reviewapp.examples.short_charms import SHORT_CHARMS
from studies.kinds import EvaluationKind
from studies.models import Study

DATA = Path(__file__).with_name("practice_data")
FORMS = {form.key: form for form in (SHORT_CHARMS, PROBAST)}
NEWCOMER = "you"
ByForm = dict[str, Answers]


class Referral(Struct, forbid_unknown_fields=True):
    discussion: list[tuple[str, str]]  # Who speaks, and what they say.
    reason: str


class PracticeStudy(Struct, forbid_unknown_fields=True):
    label: str
    model: str
    team: tuple[str, str, str]  # The pair, then the third reviewer.
    report: dict[str, Any]
    study: ByForm
    evaluations: dict[EvaluationKind, ByForm]  # A careful reading of the report.
    differences: dict[str, ByForm] = {}  # Where each partner reads the development otherwise.
    referrals: dict[str, Referral] = {}  # By item.


def partner_name(role: str) -> str:
    return f"{role.capitalize()} (fictional)"


@cache
def practice_studies() -> list[PracticeStudy]:
    return [msgspec.convert(read_toml(path), PracticeStudy) for path in sorted(DATA.glob("studies/*.toml"))]


def reading_of(study: Study, key: str, reader: str = "") -> Content:
    """The prepared answers of the partner with this name or, with none, the careful reading.

    There are none for a study, model or form that somebody has added or renamed.
    """
    data = next((each for each in practice_studies() if each.label == study.label), None)
    if data is None or key not in FORMS:
        return {}
    own = {partner_name(role): forms for role, forms in data.differences.items()}.get(reader, {})
    form = current_version(study.review, key).form  # The review's own copy may ask less.
    content = {STUDY: asked(form, None, read_part(FORMS[key], None, data.study.get(key, {})))}
    for evaluation in study.evaluations.current().filter(model__name=data.model, kind__in=data.evaluations, cohort=""):
        kind = EvaluationKind(evaluation.kind)
        differences = own.get(key, {}) if kind is EvaluationKind.DEVELOPMENT else {}
        part = read_part(FORMS[key], kind, data.evaluations[kind][key] | differences)
        content[evaluation.pk] = asked(form, kind, part)
    return content
