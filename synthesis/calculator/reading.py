"""Reads a model's equation from its agreed CHARMS answers, or finds everything that stands in the way."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from consensus.agreed_types import AgreedPart
from consensus.values import BLANK, Cells, Source, State
from extraction import facts as extracted
from extraction.charms import CHARMS
from extraction.facts import Facts, count, number, text
from studies.names import fold
from synthesis.calculator.coding import unread_coding
from synthesis.calculator.equation import Equation, Factor, Method, Predictor, Term

_ROW = ("predictor", "predictor_status", "predictor_partner", "predictor_level", "predictor_reference",
        "predictor_unit", "predictor_centre", "predictor_divisor", "effect", "effect_scale")  # fmt: skip
_EQUATION = ("method", "intercept", "baseline_survival", "baseline_survival_time", *_ROW)
ITEMS = (*_EQUATION, "outcome_name", "outcome_type", "horizon", "final_predictors", "usable", "shrinkage",
         "continuous_handling")  # fmt: skip

_RATIO_OF = {Method.LOGISTIC: "odds_ratio", Method.COX: "hazard_ratio"}
_UNFIT_OUTCOMES = {
    Method.LINEAR: ("time_to_event",),
    Method.LOGISTIC: ("time_to_event", "continuous"),
    Method.COX: ("continuous",),
}
_BETWEEN_LEVELS = re.compile(r"[×*:;,&]|\s(?:x|and|by)\s")


@dataclass(frozen=True)
class Reading:
    equation: Equation | None
    gaps: list[str]  # Why there is no equation.
    cautions: list[str]  # What to bear in mind if there is one.


def read_equation(part: AgreedPart) -> Reading:
    if waiting := _labels(part.waiting):
        return Reading(None, [f"Not agreed yet: {waiting}."], [])
    reader = _Reader(Facts(part.values))
    equation = reader.equation()
    if equation is None:
        return Reading(None, list(dict.fromkeys(reader.gaps)), [])
    reopened = _labels(part.reopened)
    return Reading(
        equation, [], [*([f"Under correction: {reopened}."] if reopened else []), *reader.cautions(equation)]
    )


def _labels(keys: set[str]) -> str:
    return ", ".join(CHARMS.items[key].label for key in _EQUATION if key in keys)


def _absence(cells: Cells, key: str) -> str:
    return cells.get(key, BLANK).state.label.lower() or "not extracted"


def _is_unknown(cells: Cells, key: str) -> bool:
    return cells.get(key, BLANK).state in (State.NOT_REPORTED, State.UNCLEAR)


def _name(row: extracted.Term) -> str:
    name = " × ".join(filter(None, (row.predictor or "A row without a name", row.partner)))
    return f"{name} ({row.level})" if row.level else name


class _Reader:
    def __init__(self, facts: Facts) -> None:
        self.facts, self.answers = facts, facts.answers
        self.rows = [row for row in facts.terms if row.final]
        self.gaps: list[str] = []
        self.predictors: dict[str, Predictor] = {}  # Both by folded name.
        self.factors: dict[str, list[Factor]] = {}

    def equation(self) -> Equation | None:
        method = self._method()
        if text(self.answers, "method") and method is None:
            return None
        baseline = self._baseline(method) if method else None
        grouped: dict[str, list[extracted.Term]] = {}
        for row in self.rows:
            if not row.partner:
                grouped.setdefault(fold(row.predictor), []).append(row)
        weighted = [pair for key, rows in grouped.items() for pair in self._main_effects(key, rows)]
        weighted += [(row, self._interaction(row)) for row in self.rows if row.partner]
        terms = tuple(term for row, factors in weighted if (term := self._term(row, factors, method)))
        self._check_whole(terms)
        if self.gaps or method is None or baseline is None:
            return None
        horizon = text(self.answers, "baseline_survival_time" if method is Method.COX else "horizon")
        return Equation(method, baseline, horizon, tuple(self.predictors.values()), terms)

    def _lacks(self, row: extracted.Term, what: str) -> None:
        self.gaps.append(f"{_name(row)}: {what}.")

    def _method(self) -> Method | None:
        code = text(self.answers, "method")
        if code not in list(Method):
            option = CHARMS.items["method"].option(code)
            named = f"“{option.label}”" if option else "this review’s own" if code else _absence(self.answers, "method")
            self.gaps.append(
                f"The modelling method is {named}. Only linear, logistic and Cox regression can be computed."
            )
            return None
        if self.facts.outcome_type in _UNFIT_OUTCOMES[Method(code)]:
            outcome = self.facts.outcome_type.replace("_", " ")
            self.gaps.append(f"The method ({code}) does not fit the type of outcome ({outcome}).")
        return Method(code)

    def _baseline(self, method: Method) -> Decimal | None:
        key = "baseline_survival" if method is Method.COX else "intercept"
        value = number(self.answers, key)
        if value is None:
            self.gaps.append(f"The {CHARMS.items[key].label.lower()} is {_absence(self.answers, key)}.")
        elif method is Method.COX:
            if not 0 < value < 1:
                self.gaps.append(f"The baseline survival is {value:f}, and must be above 0 and below 1.")
            if not text(self.answers, "baseline_survival_time"):
                absence = _absence(self.answers, "baseline_survival_time")
                self.gaps.append(f"The time of the baseline survival is {absence}.")
            if number(self.answers, "intercept"):
                self.gaps.append(
                    "An intercept is given, but a Cox model has none. Record centring with each predictor."
                )
        return value

    def _main_effects(self, key: str, rows: list[extracted.Term]) -> list[tuple[extracted.Term, tuple[Factor, ...]]]:
        name, cells = rows[0].predictor, [self.facts.part[row.row] for row in rows]
        references = {fold(each): each for row in cells if (each := text(row, "predictor_reference"))}
        if not name:
            self._lacks(rows[0], "the predictor is not named")
        if len(references) > 1:
            self.gaps.append(f"{name}: its levels have different references ({', '.join(references.values())}).")
        if len({fold(row.level) for row in rows}) < len(rows):
            self.gaps.append(f"{name}: two rows have the same level, or none.")
        weighted = [row for row in rows if not self._is_reference(row, references)]
        if not weighted:
            self.gaps.append(f"{name}: only its reference is listed.")
        for row in weighted:
            self._check_coding(row, has_reference=bool(references), is_alone=len(rows) == 1)
        levels = (*references.values(), *(row.level for row in weighted)) if references else ()
        self.predictors[key] = Predictor(name, text(cells[0], "predictor_unit"), levels)
        self.factors[key] = [self._factor(name, row) for row in weighted]
        return [(row, (factor,)) for row, factor in zip(weighted, self.factors[key], strict=True)]

    def _is_reference(self, row: extracted.Term, references: dict[str, str]) -> bool:
        if fold(row.level) not in references:
            return False
        if row.estimate.value not in (None, 1 if row.scale in _RATIO_OF.values() else 0):
            self._lacks(row, "this is the reference, yet it has a weight")
        return True

    def _check_coding(self, row: extracted.Term, *, has_reference: bool, is_alone: bool) -> None:
        cells = self.facts.part[row.row]
        if has_reference:
            if not row.level:
                self._lacks(row, "there is a reference, but the level that has this weight is not named")
            return
        unit = text(cells, "predictor_unit")
        centre, divisor = number(cells, "predictor_centre"), number(cells, "predictor_divisor")
        unread = [
            each
            for words in (row.predictor, row.level, unit)
            for each in unread_coding(words, centre=centre, divisor=divisor)
        ]
        for each in unread:
            self._lacks(row, each)
        if row.level and not unread:
            self.gaps.append(
                f"{row.predictor}: the reference for its levels is {_absence(cells, 'predictor_reference')}."
            )
        elif is_alone and not (unread or unit) and centre is None and divisor is None:
            self._lacks(row, f"its unit or coding is {_absence(cells, 'predictor_unit')}, and it has no level")

    def _factor(self, name: str, row: extracted.Term) -> Factor:
        cells = self.facts.part[row.row]
        for key in ("predictor_centre", "predictor_divisor"):
            if _is_unknown(cells, key):
                self._lacks(row, f"“{CHARMS.items[key].label}” is {_absence(cells, key)}")
        centre, divisor = number(cells, "predictor_centre"), number(cells, "predictor_divisor")
        if divisor == 0:
            self._lacks(row, "it cannot be divided by 0")
        return Factor(name, row.level, centre or Decimal(0), divisor or Decimal(1))

    def _interaction(self, row: extracted.Term) -> tuple[Factor, ...]:
        """Each side is coded as in its own row. The level says which is meant, where a side has several."""
        cells, names = self.facts.part[row.row], (row.predictor, row.partner)
        if lacking := [name for name in names if not self.factors.get(fold(name))]:
            self._lacks(row, f"{lacking[0]} has no row of its own to say how it is coded")
            return ()
        sides = [self.factors[fold(name)] for name in names]
        for key in ("predictor_centre", "predictor_divisor"):
            if number(cells, key) is not None or _is_unknown(cells, key):
                self._lacks(row, f"“{CHARMS.items[key].label}” could apply to either predictor, or to their product")
        unit = text(cells, "predictor_unit")
        if unit not in (self.predictors[fold(name)].unit for name in names):
            for each in unread_coding(unit, centre=None, divisor=None):
                self._lacks(row, each)
        found = {(first, second) for first in sides[0] for second in sides[1] if _fits(row.level, first, second, sides)}
        if len(found) != 1:
            self._lacks(row, "its level does not single out one level of each predictor, as “Current × Yes” would")
            return ()
        return found.pop()

    def _term(self, row: extracted.Term, factors: tuple[Factor, ...], method: Method | None) -> Term | None:
        weight, is_ratio = row.estimate.value, row.scale in _RATIO_OF.values()
        if weight is None:
            self._lacks(row, f"its weight is {_absence(self.facts.part[row.row], 'effect')}")
        elif row.scale == "points":
            self._lacks(row, "its weight is in points, which give a score and no prediction")
        elif not is_ratio and row.scale != "coefficient":
            self._lacks(row, f"{weight:f} is not marked as a coefficient, an OR or an HR")
        elif is_ratio and method and row.scale != _RATIO_OF.get(method):
            self._lacks(row, f"its weight is on the {row.scale.replace('_', ' ')} scale, but the method is {method}")
        elif is_ratio and weight <= 0:
            self._lacks(row, f"a ratio must be above 0, and this is {weight:f}")
        else:
            return Term(weight, is_ratio, factors)
        return None

    def _check_whole(self, terms: tuple[Term, ...]) -> None:
        for row in self.facts.terms:
            cells = self.facts.part[row.row]
            if not text(cells, "predictor_status"):
                self._lacks(row, f"whether it is in the final model is {_absence(cells, 'predictor_status')}")
        stated = count(self.answers, "final_predictors")
        if not self.rows:
            self.gaps.append("No predictor is listed as being in the final model.")
        elif stated and stated > len(self.rows):
            self.gaps.append(f"The final model has {stated} predictors, but its rows number {len(self.rows)}.")
        products = [term.factors for term in terms if len(term.factors) == 2]
        if len({frozenset(each) for each in products}) < len(products):
            self.gaps.append("Two rows give a weight for the same interaction.")
        if self.gaps:
            return
        has_numbers = any(not each.levels for each in self.predictors.values())
        has_square = any(first == second for first, second in products)
        if "non_linear" in self.facts.codes("continuous_handling") and has_numbers and not has_square:
            self.gaps.append("Continuous predictors are recorded as non-linear, but no row says which, or how.")
        sources = {
            value.source for cells in self.facts.part.values() for key, value in cells.items() if key in _EQUATION
        }
        if text(self.answers, "usable") == "no" and Source.AUTHORS not in sources:
            self.gaps.append(
                "The model is recorded as not usable from the paper, and no part of it is from the authors."
            )

    def cautions(self, equation: Equation) -> Iterator[str]:
        stated, listed = count(self.answers, "final_predictors"), len(equation.predictors)
        if stated and stated not in (listed, len(equation.terms)):
            yield f"The paper counts {stated} predictors, and {listed} are listed. Check that none is missing."
        if any(term.is_ratio for term in equation.terms):
            yield "Coefficients are the logarithms of rounded ratios, so results may differ a little from the paper’s."
        if any(len(term.factors) == 2 for term in equation.terms):
            yield "An interaction multiplies its predictors after each is centred and divided as in its own row."
        if text(self.answers, "shrinkage") == "uniform":
            yield "The model was shrunk uniformly. No factor is applied here: check that the weights are shrunk."
        if equation.method is Method.COX:
            yield "The baseline survival is taken to hold where the sum is 0. Check that the paper centres it likewise."


def _fits(level: str, first: Factor, second: Factor, sides: list[list[Factor]]) -> bool:
    """Whether an interaction's level names these two. A side that has only one weight need not be named."""
    wanted, pair = fold(level), (fold(first.level), fold(second.level))
    if not wanted:
        return True
    splits = {(fold(level[: mark.start()]), fold(level[mark.end() :])) for mark in _BETWEEN_LEVELS.finditer(level)}
    named = (pair[0] or fold(first.predictor), pair[1] or fold(second.predictor))
    return named in splits or any(wanted == pair[side] and len(sides[1 - side]) == 1 for side in (0, 1))
