"""Invented answers to CHARMS and PROBAST, of a real review's size and variety, that pass the forms' checks."""

from itertools import product
from random import Random

from msgspec.structs import replace

from consensus.definition import Form, Item, Kind, Section
from consensus.frame import holds
from consensus.values import Cells, Part, RowId, Source, State, Value, given
from studies.kinds import EvaluationKind

_WORDS = """
    adults after analysis assessed at baseline before blinded by centre clinic cohort consecutive criteria data defined
    diagnosis during eligible excluded fictional follow-up for from hospital imputed in interview invented measured
    missing model months naïve not of outcome participants predictors questionnaire recruited registry relapse
    remission reported sample scale score severity symptoms the threshold treatment validated weeks were with ≥ 12 18%
""".split()  # noqa: SIM905
PREDICTORS = [
    f"Fictional {thing} {aspect}"
    for thing, aspect in product(
        ("sleep", "mood", "pain", "appetite", "fatigue", "worry", "stress", "memory", "income", "support", "gait"),
        ("score", "history", "duration", "onset", "change", "severity", "frequency", "index", "rating", "marker"),
    )
]
_MEASURES = ("c_statistic", "calibration_slope", "oe_ratio", "sensitivity", "specificity", "ppv", "npv", "brier")
# Any numbers from these ranges are consistent with each other.
_RANGES = {
    "centres": (1, 40),
    "age_mean": (25, 80),
    "age_sd": (4, 18),
    "female_percent": (20, 90),
    "candidate_predictors": (50, 60),
    "candidate_parameters": (60, 90),
    "final_predictors": (3, 50),
    "sample_participants": (300, 20_000),
    "sample_events": (20, 290),
    "intercept": (-6, 2),
}


class Inventor(Random):
    def prose(self, fewest: int, most: int) -> str:
        return " ".join(self.choices(_WORDS, k=self.randint(fewest, most))).capitalize()

    def part(self, form: Form, kind: EvaluationKind | None, predictors: int) -> Part:
        """Every answer for one evaluation or, given None, for the study as a whole."""
        part = {}
        for section in form.sections:
            if items := section.items_for(kind):
                for start in self._row_keys(section, kind, predictors):
                    cells = {key: given(text) for key, text in start.items()}
                    for item in items:
                        if item.key not in cells and self._is_answered(section, item, cells):
                            cells |= self._group(form, item)
                    if cells:
                        part[self._row(section)] = cells
        return part

    def second_reading(self, form: Form, first: Part, differing: float) -> Part:
        """The partner's sheet: this share of the answers is given afresh, and a few rows are overlooked."""
        leaders = {item.when.item for item in form.items.values() if item.when}
        part = {}
        for row, cells in first.items():
            section, theirs = form.section[row.section], dict(cells)
            if section.repeats and self.random() < differing / 4:
                continue
            for key in cells:
                is_free = key not in leaders and key not in section.row_key and not form.items[key].settled_with
                if is_free and self.random() < differing:
                    for item in form.groups[key]:
                        theirs.pop(item.key, None)
                    theirs |= self._group(form, form.items[key])
            part[self._row(section)] = theirs
        return part

    def _row(self, section: Section) -> RowId:
        return RowId(section.key, self.randbytes(6).hex() if section.repeats else "")

    def _row_keys(self, section: Section, kind: EvaluationKind | None, predictors: int) -> list[dict[str, str]]:
        is_development = kind is EvaluationKind.DEVELOPMENT
        role, stage = ("development", "apparent") if is_development else ("external", "external")
        match section.key:
            case "samples":
                return [{"sample_role": role}, {"sample_role": role, "sample_subgroup": "Women"}][: self.randint(1, 2)]
            case "performance":
                measures = self.sample(_MEASURES, self.randint(3, 7))
                return [{"measure": each, "measure_stage": stage, "measure_sample": role} for each in measures]
            case "predictors":  # The form asks for them in the study that developed the model.
                names = self.sample(PREDICTORS, predictors if is_development else 0)
                return [{"predictor": name, "predictor_status": self.choice(["candidate", "final"])} for name in names]
        return [{}]

    def _is_answered(self, section: Section, item: Item, cells: Cells) -> bool:
        if item.settled_with or item.key in section.row_key or not holds(item, cells):
            return False
        return not item.optional or (item.kind.is_free_text and self.random() < 0.4)

    def _group(self, form: Form, leader: Item) -> Cells:
        """An answer, with those that are settled with it."""
        if leader.takes_states and self.random() < 0.1:
            return {leader.key: Value(self.choice([State.NOT_REPORTED, State.NOT_REPORTED, State.UNCLEAR]))}
        if leader.key == "effect":
            texts = self._estimate("effect", "effect", 0.4, 4) | {"effect_scale": "odds_ratio"}
        elif leader.key == "measure_value":
            texts = self._estimate("measure_value", "measure", 0.5, 0.9)
        else:
            texts = {item.key: self._text(item) for item in form.groups[leader.key]}
        cells = {key: given(text) for key, text in texts.items()}
        if (chance := self.random()) < 0.02:
            cells[leader.key] = replace(cells[leader.key], note=self.prose(4, 20), source=Source.CALCULATED)
        elif chance < 0.06:
            cells[leader.key] = replace(cells[leader.key], quote=self.prose(10, 40))
        return cells

    def _estimate(self, key: str, prefix: str, least: float, most: float) -> dict[str, str]:
        value, margin, digits = self.uniform(least, most), self.uniform(0.03, 0.09), self.randint(2, 3)
        numbers = {key: value, f"{prefix}_lower": value - margin, f"{prefix}_upper": value + margin}
        return {name: f"{number:.{digits}f}" for name, number in numbers.items()}

    def _text(self, item: Item) -> str:
        if item.options:
            return self.choice(item.options).code
        if item.kind.is_number:
            return f"{self.uniform(*_RANGES[item.key]):.{0 if item.kind is Kind.COUNT else 1}f}"
        return self.prose(8, 45) if item.kind is Kind.PROSE else self.prose(1, 6)
