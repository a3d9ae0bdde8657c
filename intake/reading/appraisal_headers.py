"""Which question or judgement of an appraisal a header names: by number, wording, domain and aspect."""

import re
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz, process

from consensus.definition import Form, Item
from intake.reading.meanings import on_scale
from intake.reading.tables import Field, Table
from intake.reading.targets import RATINGS, SIGNALS, scale_of
from intake.reading.vocabulary import AROUND_RATINGS, ASPECTS, DOMAINS, ITEMS
from intake.reading.words import gist, plain_words, without_asides

COMMENT = re.compile(
    r"\b(?:comments?|notes?|remarks?|rationales?|reasons?|reasoning|justifications?|support(?:ing)?|explanations?"
    r"|evidence|quotes?|why|describe|description)\b"
)
_NUMBER = re.compile(r"(?<![\d.])(\d{1,2})(?:[._]|[._ ]?s?q)(\d{1,2})(?!\d)([._]\d|[a-z]\b)?", re.IGNORECASE)
_DOMAIN = re.compile(r"\b(?:domain|dom|d|rob|app|ac) ?(\d)\b|^(\d)\b|\b(\d)$")
_GLUED = re.compile(r"(?<=[a-z])(?=\d)|(?<=\d)(?=[a-z]{2})")
_OVERALL = re.compile(r"\b(?:overall|final|total|summary|global)\b")
_PARTS = ("development", "apparent", "internal", "external")
_AROUND = frozenset(AROUND_RATINGS.split())


class Phrase(NamedTuple):
    domain: int  # 0 if it names none.
    aspect: str
    is_overall: bool
    is_plain: bool  # It has no other words.


def number_in(header: str) -> str:
    """With any further level, so that a team's own 4.8.1 is not taken for 4.8."""
    found = _NUMBER.search(header[:40])
    return f"{int(found[1])}.{int(found[2])}{found[3] or ''}" if found else ""


@lru_cache(maxsize=8192)
def phrase(form: str, text: str) -> Phrase:
    words = _GLUED.sub(" ", plain_words(re.sub(r"(?i)quadas\W?2", "", text)))
    numbered = _DOMAIN.search(words)
    domain = int(numbered[numbered.lastindex or 0]) if numbered else 0
    aspects = [aspect for aspect, pattern in ASPECTS.items() if re.search(rf"\b(?:{pattern})\b", words)]
    is_overall = bool(_OVERALL.search(words))
    rest = " ".join(
        re.sub(rf"\b(?:{'|'.join(ASPECTS.values())}|d|dom|\d|global)\b", "", COMMENT.sub("", words)).split()
    )
    if "concern" in words and "review question" in words:  # The instruments' own wording for applicability.
        subject = words.replace("included patients", "patient selection")
        places = [
            (at.start(), n) for n, each in enumerate(DOMAINS.get(form, ()), 1) if (at := re.search(each, subject))
        ]
        if places:
            return Phrase(min(places)[1], "app", is_overall=False, is_plain=True)
    for index, pattern in enumerate(DOMAINS.get(form, ()), 1):
        rest, count = re.subn(rf"\b(?:{pattern})\b", "", rest)
        domain = domain or (index if count else 0)
    aspect = aspects[0] if len(aspects) == 1 else " ".join(aspects)
    return Phrase(domain, aspect, is_overall, _AROUND.issuperset(rest.split()))


def is_coded(field: Field, scale: str) -> bool:
    """Whether most of its values are answers on this scale, or could be codes for them."""
    values = [value for value in field.values[:200] if value]
    other = SIGNALS if scale == RATINGS else RATINGS
    fitting = sum(
        bool(on_scale(scale, value).meaning)
        or bool(
            re.fullmatch(r"(?i)-?\d|\W{1,3}|n\W?a|[a-z]|some concerns?|moderate|medium|red|green|yellow|amber", value)
        )
        for value in values
    )
    is_other = sum(bool(on_scale(other, v).meaning and not on_scale(scale, v).meaning) for v in values if len(v) > 1)
    return 2 * fitting >= len(values) > 2 * is_other


class AppraisalHeaders:
    """Reads one table's headers in order, since “Applicability” belongs to the domain that came before it."""

    def __init__(self, form: Form, table: Table, names: str) -> None:
        self.form = form
        self.questions = [item for item in form.in_use.items.values() if scale_of(item) == SIGNALS]
        official = ITEMS.get(form.key, {})
        self.wordings = {
            gist(wording): item
            for item in self.questions
            for wording in (item.label, official.get(item.key))
            if wording
        }
        self.taken: set[str] = set()
        self.domain = 0
        self.last: Item | None = None
        self.worded = 0  # How many headers had a question's words, and not just its number.
        filled = [each for each in table.fields if each.distinct and not COMMENT.search(plain_words(each.header))]
        numbered = [each for each in filled if number_in(each.header)]
        known = {item.number for item in self.questions}
        # Checklists for extraction number their items in the same way.
        fitting = sum(number_in(each.header) in known and is_coded(each, SIGNALS) for each in numbered)
        self.trusts_numbers = 2 * fitting >= len(numbered) or fitting >= len(known) / 2
        # A fifth domain belongs to some other instrument, such as RoB 2.
        self.has_domains = not any(re.fullmatch(r"d(omain)? ?[5-9]", plain_words(each.header)) for each in filled)
        named = {aspect for aspect, pattern in ASPECTS.items() if re.search(rf"\b(?:{pattern})\b", plain_words(names))}
        self.aspects = ["app"] if named == {"app"} else ["rob", "app"]

    def match(self, field: Field) -> str:
        """The key of an item, with “.note” for a comment on a question; or nothing."""
        own = phrase(self.form.key, without_asides(field.header).strip() or field.header)
        if not field.distinct:
            self.domain = own.domain or (0 if own.is_overall and own.is_plain else self.domain)
            return ""
        is_comment = bool(COMMENT.search(plain_words(field.header)))
        if question := self._question(field):
            self.domain = int(question.number[0]) if question.number[0].isdigit() else self.domain
            return self._answer_or_note(field, question, is_comment=is_comment)
        if number_in(field.header) or not self.has_domains or not own.is_plain:
            return ""
        own = own._replace(aspect=own.aspect or phrase(self.form.key, field.header).aspect)
        if is_comment and not (own.domain or own.aspect or own.is_overall):
            return ""
        if is_comment:
            return self._rationale(field, own)
        named = own.aspect in ASPECTS and bool(own.domain or own.is_overall) and max(map(len, field.distinct)) < 20
        judgement = self._judgement(field, own) if named or is_coded(field, RATINGS) else None
        return self._take(judgement) if judgement else ""

    def _answer_or_note(self, field: Field, question: Item, *, is_comment: bool) -> str:
        has_codes, is_taken = is_coded(field, SIGNALS), question.key in self.taken
        # A question's own wording can hold such a word as “evidence”.
        if (is_comment and (is_taken or not has_codes or len(field.header) < 30)) or (is_taken and not has_codes):
            return f"{question.key}.note"
        is_prose = not has_codes and 2 * sum(len(value) > 20 for value in field.distinct) >= len(field.distinct)
        return "" if is_taken or is_prose else self._take(question)

    def _take(self, item: Item) -> str:
        self.taken.add(item.key)
        self.last = item
        return item.key

    def _question(self, field: Field) -> Item | None:
        number = number_in(field.header) or (number_in(field.above) if len(field.header) < 20 else "")
        wording = gist(without_asides(_NUMBER.sub("", field.header, count=1)))
        alike = process.extractOne(wording, list(self.wordings), scorer=fuzz.ratio, score_cutoff=88)
        worded = self.wordings[alike[0]] if alike and is_coded(field, SIGNALS) else None
        if worded and (self.trusts_numbers or not number):
            self.worded += 1
            # Two questions can differ only in the order of their words.
            twins = [item for item in self.questions if self._has_wording(item, alike[0] if alike else "")]
            number = number or next((item for item in twins if item.key not in self.taken), worded).number
        numbered = [item for item in self.questions if item.number == number and self.trusts_numbers]
        if len(numbered) > 1:  # PROBAST+AI asks a question of each part, and of each kind of performance.
            words = plain_words(field.title)
            named = [item for item in numbered for part in _PARTS if part in words and item.key.endswith(part)]
            rest = [item for item in numbered if "evaluation" in words and not item.key.endswith(_PARTS[0])]
            numbered = named[-1:] or rest or [item for item in numbered if item is worded]
        return numbered[0] if len(numbered) == 1 else None

    def _has_wording(self, item: Item, wording: str) -> bool:
        return wording in (gist(item.label), gist(ITEMS.get(self.form.key, {}).get(item.key, "")))

    def _keys(self, field: Field, own: Phrase) -> list[str]:
        upper = phrase(self.form.key, field.above)
        aspect = own.aspect or (upper.aspect if upper.aspect in ASPECTS else "")
        aspect = aspect or ("app" if plain_words(field.header) in ("concern", "concerns") else "")
        aspects = aspect.split() or self.aspects
        if own.domain:
            places = [f"d{own.domain}"]
        elif own.is_overall:
            places = [f"d{upper.domain}"] * bool(upper.domain) + ["overall"]
        elif upper.domain or upper.is_overall:
            places = [f"d{upper.domain}" if upper.domain else "overall"]
        elif own.aspect or re.search(r"judge?ment|rating|concern", field.header.casefold()):
            places = [f"d{self.domain}"] * bool(self.domain) + ["overall"] * bool(own.aspect or not self.domain)
        else:
            places = []
        if len(places) > 1 and not aspect:
            aspects = aspects[:1]
        return [key for place in places for each in aspects if (key := f"{place}_{each}") in self.form.in_use.items]

    def _judgement(self, field: Field, own: Phrase) -> Item | None:
        key = next((key for key in self._keys(field, own) if key not in self.taken), None)
        if key and key[1].isdigit():
            self.domain = int(key[1])
        return self.form.items[key] if key else None

    def _rationale(self, field: Field, own: Phrase) -> str:
        keys = self._keys(field, own)
        if self.last and self.last.key in keys and " " not in own.aspect:
            keys = [self.last.key]
        keys = sorted(keys, key=lambda key: key not in self.taken)
        return next((item.key for key in keys[:1] for item in self.form.groups[key][1:]), "")
