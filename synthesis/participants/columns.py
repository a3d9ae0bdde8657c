"""What each cell of one column means, and what has to be asked before that is known."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from decimal import Decimal

from consensus.parsing import Ambiguous, Unreadable, read_number
from exports.text import digest
from studies.names import tidy

MAX_LISTED = 20
MAX_DIGITS = 30
MISSING, REAL, POSITIVE, NEGATIVE = "missing", "real", "positive", "negative"
_DIAGNOSES = {POSITIVE: "Has the condition", NEGATIVE: "Does not have it", MISSING: "Missing"}
_CODE_OR_NOT = {MISSING: "Missing", REAL: "A real value"}
_ONLY_MISSING = {MISSING: "Missing"}
_MARKS = {"decimal": "A decimal mark", "thousands": "A thousands separator"}
# As codebooks write them: -1, 9, 88, 98, 555, 997, -999, 99.9.
_LIKE_A_CODE = re.compile(r"-\d|-?([789]|66|77|88|(\d)\2{2,}|9+[5-9]|9{2,}\d)(\.9+)?")
_POINT_GROUP = re.compile(r"[-−+]?[1-9]\d{0,2}\.\d{3}")

Key = Decimal | str  # Equal for cells that say the same: 1 and 1.0, Yes and yes.


class Uncountable(ValueError):
    """Choices that do not fit the file. The message says what to change, and quotes no participant."""


def written(key: Key) -> str:
    if isinstance(key, str):
        return key
    text = f"{key:f}" if key else "0"
    return text.rstrip("0").rstrip(".") if "." in text else text


def key_of(cell: str) -> Key:
    text = tidy(cell)
    try:
        return Decimal(read_number(text)) if len(text) <= MAX_DIGITS else text.casefold()
    except Unreadable:
        return text.casefold()


def listed(typed: str) -> list[str]:
    """The values in a list. Semicolons let a value hold a comma, and spaces alone will do between numbers."""
    values = [tidy(each) for each in typed.split(";" if ";" in typed else ",")]
    return [
        part
        for value in filter(None, values)
        for part in (value.split() if all(isinstance(key_of(each), Decimal) for each in value.split()) else [value])
    ]


def suspects(numbers: Collection[Decimal]) -> list[Decimal]:
    """Those that look like a missing code, and lie beyond the others by over a quarter of their range, or below 0."""
    codes = {each for each in numbers if _LIKE_A_CODE.fullmatch(written(each))}
    others = [each for each in numbers if each not in codes]
    if not others:
        others = sorted(codes, key=abs)[:1]
    low, high, found = min(others, default=Decimal(0)), max(others, default=Decimal(0)), []
    for code in sorted(codes, key=lambda each: (max(low - each, each - high), each)):
        gap = max(low - code, code - high)
        if code < 0 <= low or gap > max((high - low) / 4, Decimal(1)):
            found.append(code)
        else:
            low, high = min(low, code), max(high, code)
    return sorted(found)


@dataclass(frozen=True)
class Question:
    name: str  # Of its control.
    column: str
    value: str
    people: int
    why: str
    options: Mapping[str, str]
    answer: str  # Empty until it is given.


@dataclass
class Interpreter:
    """Gives each column's cells their meanings, None for missing. These hold once every question is answered."""

    missing: Collection[Key]
    answers: Mapping[str, str]
    questions: dict[str, Question] = field(default_factory=dict)

    def _ask(self, column: str, value: str, people: int, why: str, options: Mapping[str, str], usual: str = "") -> str:
        name = f"q-{digest(column, value.casefold(), *options)}"
        answer = given if (given := self.answers.get(name, "")) in options else usual
        self.questions[name] = Question(name, column, value[:60], people, why, options, answer)
        return answer

    def diagnoses(self, column: str, cells: Counter[str]) -> dict[str, bool | None]:
        meanings: dict[Key, bool | None] = {}
        for key, (shown, people) in categories(column, cells, "a diagnosis").items():
            answer = self._ask(column, shown, people, "", _DIAGNOSES, MISSING if key in self.missing else "")
            meanings[key] = {POSITIVE: True, NEGATIVE: False}.get(answer)
        return {cell: meanings.get(key_of(cell)) for cell in cells}

    def labels(self, column: str, cells: Counter[str]) -> dict[str, Key | None]:
        keys = {cell: key_of(cell) for cell in cells}
        return self._without_codes(column, cells, keys)

    def numbers(self, column: str, cells: Counter[str]) -> dict[str, Decimal | None]:
        keys = {cell: key_of(cell) for cell in cells}
        self._settle_marks(column, cells, keys)
        words = {cell: cells[cell] for cell, key in keys.items() if isinstance(key, str) and key not in self.missing}
        for shown, people in categories(column, Counter(words), "numbers", among=cells.total()).values():
            self._ask(column, shown, people, "This is not a number. If it is a result, mend the file.", _ONLY_MISSING)
        meanings = self._without_codes(column, cells, keys)
        return {cell: key if isinstance(key, Decimal) else None for cell, key in meanings.items()}

    def _settle_marks(self, column: str, cells: Counter[str], keys: dict[str, Key]) -> None:
        """1,234 is always in doubt, and so is 1.234 beside numbers that have decimal commas."""
        commas = [cell for cell, key in keys.items() if isinstance(key, str) and _is_ambiguous(cell)]
        has_commas = any(isinstance(key, Decimal) and "," in cell and "." not in cell for cell, key in keys.items())
        points = [cell for cell in cells if _POINT_GROUP.fullmatch(cell.strip())] if has_commas or commas else []
        for mark, word, doubtful in ((",", "comma", commas), (".", "point", points)):
            if doubtful:
                why = f"What is the {word} in numbers of this form?"
                answer = self._ask(column, f"1{mark}234", sum(cells[cell] for cell in doubtful), why, _MARKS)
                keys |= {cell: key_of(cell.replace(mark, "" if answer == "thousands" else ".")) for cell in doubtful}

    def _without_codes(self, column: str, cells: Counter[str], keys: dict[str, Key]) -> dict[str, Key | None]:
        people = Counter[Key]()
        for cell, key in keys.items():
            people[key] += cells[cell]
        numbers = [key for key in people if isinstance(key, Decimal) and key not in self.missing]
        low, high = min(numbers, default=Decimal(0)), max(numbers, default=Decimal(0))
        doubts = dict.fromkeys(suspects(numbers), "This looks like a missing code, and is outside the other values.")
        for code in self.missing:
            if isinstance(code, Decimal) and code in people and low < code < high and not _is_beyond(code, numbers):
                doubts[code] = "You gave this as a missing code, but it lies among the other values."
        missing = {"", *self.missing} - doubts.keys()
        for code, why in sorted(doubts.items()):
            if self._ask(column, written(code), people[code], why, _CODE_OR_NOT) != REAL:
                missing.add(code)
        return {cell: None if key in missing else key for cell, key in keys.items()}


def _is_beyond(code: Decimal, numbers: list[Decimal]) -> bool:
    return code in suspects([code, *numbers])


def _is_ambiguous(cell: str) -> bool:
    try:
        read_number(tidy(cell))
    except Unreadable as error:
        return isinstance(error, Ambiguous)
    return False


def categories(column: str, cells: Counter[str], kind: str, among: int = 0) -> dict[Key, tuple[str, int]]:
    """Each value as it is first written, and how many have it. Refuses what could be a list of names or ids."""
    found: dict[Key, tuple[str, int]] = {}
    for cell, count in cells.items():
        if (key := key_of(cell)) != "":
            shown, people = found.get(key, (written(key) if isinstance(key, Decimal) else tidy(cell), 0))
            found[key] = shown, people + count
    if len(found) > min(MAX_LISTED, max(3, (among or cells.total()) // 2)):
        what = "values that are not numbers" if among else "values"
        raise Uncountable(f"“{column}” has {len(found):,} different {what}, so it does not look like {kind}.")
    return dict(sorted(found.items(), key=lambda pair: (isinstance(pair[0], str), pair[0])))
