"""Which target each field of a table has."""

import re
from collections.abc import Iterator
from functools import lru_cache

from rapidfuzz import fuzz, process

from consensus.definition import Form, Kind
from intake.reading.appraisal_headers import COMMENT, AppraisalHeaders, is_coded, number_in, phrase
from intake.reading.labels import is_dated, read_kind, stated_kind
from intake.reading.meanings import on_scale, read_choice, read_state
from intake.reading.qualifiers import read_qualifiers, without_stage
from intake.reading.tables import Field, Table
from intake.reading.targets import MEASURE, NOTE, RATINGS, SIGNALS, Forms, Role, Target, scale_of
from intake.reading.vocabulary import DOMAINS, INSTRUMENT_NAMES, ITEMS, ROLES
from intake.reading.words import gist, plain_words, without_asides
from studies.kinds import EvaluationKind

_ROLE_OF = {gist(name): role for role, names in ROLES.items() for name in names.split("|")}
_TABLES = ("samples", "performance", "predictors")  # A label such as “Level” means little outside its own table.
_PEOPLE = ("participant", "patient", "subject")
_SECTION = re.compile(r"(\d{1,2})\.?\s")
_UNITS = re.compile(r"\b(?:\d+ )?(?:percent|pct|(?:hour|day|week|month|year)s?)\b|\bat\b|\b\d\b")
_LIMITS = {"measure_lower": r"lower|low|lci|lcl|lb|ll|l|ci", "measure_upper": r"upper|high|uci|ucl|ub|ul|u"}


class Headers:
    """Matches tables against a review's forms."""

    def __init__(self, forms: Forms, targets: dict[str, Target]) -> None:
        self.forms, self.targets = forms, targets
        self.appraisals = [form for form in forms.values() if any(map(scale_of, form.items.values()))]
        self.names = {form.key: self._names(form) for form in forms.values()}

    def _names(self, form: Form) -> dict[str, list[Target]]:
        names: dict[str, list[Target]] = {}
        for target in self.targets.values():
            if target.form is form and target.scale not in (RATINGS, SIGNALS) and not target.is_note:
                synonyms = ITEMS.get(form.key, {}).get(target.key.partition(".")[2], "").split("|")
                for name in filter(None, map(gist, [*synonyms, *_own_names(target)])):
                    names.setdefault(name, []).append(target)
        return names

    def is_header(self, text: str) -> bool:
        """A quick test, without the values, for finding the row of headers."""
        if not text or len(text) > 300 or on_scale(RATINGS, text).meaning or not re.search(r"[^\d.]|^\d\.\d$", text):
            return False
        words = gist(without_asides(text))
        if words in _ROLE_OF or number_in(text) or any(words in names for names in self.names.values()):
            return True
        if any(gist(without_stage(text)) in names for names in self.names.values()):
            return True
        return text.endswith("?") or any(_is_judgement(form, text) for form in DOMAINS)

    def match(self, table: Table, names: str) -> dict[Field, str]:
        """By the set of forms that explains most. `names` is what the file, the sheet and its titles are called."""
        tried = [self._with(table, names, appraisal, others) for appraisal, others in self._families()]
        return max(tried, key=lambda each: each[0], default=(0, {}))[1]

    def _families(self) -> Iterator[tuple[Form | None, list[Form]]]:
        others = [form for form in self.forms.values() if form not in self.appraisals]
        for appraisal in self.appraisals:
            yield appraisal, [form for form in others if set(form.kinds) & set(appraisal.kinds)]
        yield from ((None, [form]) for form in others)

    def _with(
        self, table: Table, names: str, appraisal: Form | None, others: list[Form]
    ) -> tuple[float, dict[Field, str]]:
        reader = AppraisalHeaders(appraisal, table, names) if appraisal else None
        found: dict[Field, str] = {}
        before = ""
        for field, after in zip(table.fields, [*table.fields[1:], None], strict=True):
            if _is_heading(field, after):
                field = Field(field.place, field.header, field.above, [])
            key = f"{reader.form.key}.{key}" if reader and (key := reader.match(field)) else ""
            if field.distinct:
                key = key or _role(field, found) or self._comment(field, before, table)
                key = key or self._item(field, [*others, *filter(None, [appraisal])], found, before)
                before = key if key != NOTE else before
                found[field] = key
        _find_identity(found)
        score = float(sum(bool(self.targets[key].item) for key in found.values() if key))
        if reader and reader.taken:
            is_named = re.search(INSTRUMENT_NAMES.get(reader.form.key, "^$"), names.casefold().replace("_", " "))
            score += reader.worded / 2 + 2 * bool(is_named) + 0.25
        return score, found

    def _comment(self, field: Field, before: str, table: Table) -> str:
        """A column headed only “Comment” is about the one before it, unless it is the last and only one."""
        words = plain_words(field.header)
        if not COMMENT.search(words) or not re.fullmatch(r"[\d ]*(?:for judge?ment)?", COMMENT.sub("", words).strip()):
            return ""
        others = any(each is not field and COMMENT.search(plain_words(each.header)) for each in table.fields)
        is_answer = before in self.targets and self.targets[before].item is not None
        return NOTE if is_answer and (others or field is not table.fields[-1]) else ""

    def _item(self, field: Field, forms: list[Form], found: dict[Field, str], before: str) -> str:
        if number_in(field.header) and COMMENT.search(plain_words(field.header)):
            return ""
        texts = [field.header, field.title, without_asides(field.header), without_asides(field.title)]
        wordings = list(filter(None, map(gist, texts)))
        for form in forms:
            if limit := self._limit(form, field, before):
                return limit
            names = self.names[form.key]
            close = process.extractOne(gist(texts[2]), list(names), scorer=fuzz.ratio, score_cutoff=90)
            for wording in [*wordings, *([close[0]] if close and len(close[0]) > 8 else [])]:
                fitting = [(_fit(target, field), target) for target in names.get(wording, [])]
                free = [(fit, target) for fit, target in fitting if fit and _is_free(target, found)]
                if free and (best := max(free, key=lambda each: each[0])[1]).item and not _needs_estimate(best, before):
                    return best.key
        return self._qualified(field, forms, found)

    def _qualified(self, field: Field, forms: list[Form], found: dict[Field, str]) -> str:
        """As in “AUC development”, “Validation” over “AUC”, “Sensitivity, %” and “Follow-up, months”."""
        said = read_qualifiers(field.header, field.above)
        for text in (field.header, field.above):
            bare = gist(_UNITS.sub("", without_stage(without_asides(text))))
            for target in (each for form in forms for each in self.names[form.key].get(bare, [])):
                fits = target.has_stage if said.stage or said.horizon else said.unit and _is_free(target, found)
                if fits and _fit(target, field) and (target.preset or not target.is_measure):
                    return target.key
        return ""

    def _limit(self, form: Form, field: Field, before: str) -> str:
        """As in “AUC lower”, after “AUC”."""
        if before.startswith(f"{form.key}.measure_") and all(
            re.search(r"\d", v) or len(v) < 20 for v in field.distinct
        ):
            for key, pattern in reversed(_LIMITS.items()):
                if re.search(rf"\b(?:{pattern})\b", plain_words(without_asides(field.header))) and (
                    not before.endswith("upper") and before != f"{form.key}.{key}"
                ):
                    return f"{form.key}.{key}" if f"{form.key}.{key}" in self.targets else ""
        return ""


def _own_names(target: Target) -> list[str]:
    assert target.form
    assert target.item
    item, section = target.item, target.form.section_of[target.item.key]
    if target.preset:
        key, code = target.preset[0]
        option = target.form.items[key].option(code)
        return [option.label, *option.aliases] if option and key == MEASURE and code != "other" else []
    if section.key in _TABLES or item.key.endswith("_why"):
        return [item.key] if "_" in item.key else []
    return [item.key, item.label, f"{section.title} {item.label}"]


@lru_cache(maxsize=8192)
def _is_judgement(form: str, text: str) -> bool:
    found = phrase(form, text)
    return found.is_plain and bool(found.domain or found.aspect or found.is_overall)


def _is_heading(field: Field, after: Field | None) -> bool:
    """“2. Participants” before “2.1”, with nothing in it but a template's mark of progress."""
    section = _SECTION.match(field.header)
    is_marked = set(field.distinct) <= {"0", "1", "True", "False"}
    return bool(section and after and is_marked and number_in(after.header) == f"{section[1]}.1")


def _share(field: Field, test: "re.Pattern[str]") -> float:
    values = [value for value in field.distinct[:50] if not read_state(value)]
    return sum(bool(test.match(value)) for value in values) / len(values) if values else 1


_NUMERIC = re.compile(
    r"(?:Yes; |(?i:about|approx\w*\.?|ca?\.) ?|[\w ]{1,12}= ?)?[-−~<>(\[]?\s*[.,]?\d|(?i:n/?a|no|yes|not applicable|-)$"
)


def _fit(target: Target, field: Field) -> float:
    """How well the values suit an item. With none, the header meant something else."""
    assert target.item
    is_headcount = gist(field.header) == "number" or (target.item.kind.is_number and gist(field.header) in _PEOPLE)
    if is_headcount and not any(re.search(r"\d\d", value) for value in field.distinct):
        return 0  # No sample is so small: this counts something else, or holds codes.
    if target.item.kind.is_number:
        return share if (share := _share(field, _NUMERIC)) >= 0.5 else 0
    if target.item.kind is Kind.PREDICTOR:
        return 1 - share if (share := _share(field, _NUMERIC)) < 0.5 else 0
    if target.meanings:
        meanings = [read_choice(target, value).meaning for value in field.distinct[:50]]
        return 0.1 + 0.9 * sum(meaning not in ("", NOTE, "other") for meaning in meanings) / len(meanings)
    return 0 if is_coded(field, RATINGS) and on_scale(RATINGS, field.distinct[0]).meaning in ("low", "high") else 0.5


def _is_free(target: Target, found: dict[Field, str]) -> bool:
    """Prose can gather several columns, and each measure has its own limits."""
    assert target.item
    earlier = [each for each, key in found.items() if key == target.key]
    if target.has_stage:  # A total can follow the counts for each stage.
        earlier = [each for each in earlier if not read_qualifiers(each.header, each.above).stage]
    return target.item.kind is Kind.PROSE or target.is_measure or not earlier


def _needs_estimate(target: Target, before: str) -> bool:
    return bool(target.item and target.item.settled_with == "measure_value" and ".measure_" not in before)


def _role(field: Field, found: dict[Field, str]) -> str:
    role = _ROLE_OF.get(gist(field.header)) or _ROLE_OF.get(gist(without_asides(field.header)))
    values = field.distinct[:50]
    if role is Role.KIND and not any(map(read_kind, values)) and max(map(len, values)) > 3:
        return ""
    if role in (Role.COHORT, Role.MODEL, None) and Role.KIND not in found.values() and all(map(stated_kind, values)):
        return Role.KIND if any(read_kind(value) != EvaluationKind.VALIDATION for value in values) else ""
    if role is Role.STUDY and Role.STUDY in found.values():
        earlier = next(each for each, key in found.items() if key == Role.STUDY)
        if any(re.search(r"[^\W\d]{3}", value) for value in earlier.distinct):
            return Role.CITATION if max(map(len, values)) > 40 else ""
        found[earlier] = ""  # It was only a serial number.
    return role.value if role and (role is Role.CITATION or role not in found.values()) else ""


def _find_identity(found: dict[Field, str]) -> None:
    """Whatever its header, a field full of “Alder 2019” names the studies. So may a first one that seldom repeats."""
    if Role.STUDY in found.values():
        return
    spare = [field for field, key in found.items() if not key]
    for field in spare:
        if 2 * sum(map(is_dated, field.distinct[:50])) > len(field.distinct[:50]):
            found[field] = Role.STUDY.value
            return
    first = next(iter(found), None)
    if first is None or first not in spare or {Role.AUTHOR, Role.MODEL} & set(found.values()):
        return
    are_names = 2 * len(first.distinct) > sum(map(bool, first.values)) and max(map(len, first.distinct)) <= 40
    if not first.header or (are_names and any(found.values())):
        found[first] = Role.STUDY.value
