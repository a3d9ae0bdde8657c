"""Which column of a table of results holds what."""

import re
from typing import NamedTuple

from synthesis.statistics.measures import Measure

ACCURACY = "accuracy"
COUNTS = ("true_positives", "false_positives", "false_negatives", "true_negatives")

# Spellings are without case, spaces or punctuation. The first is the documented one.
_FIGURES = {
    Measure.C_STATISTIC: "cstatistic c cstat cindex cstatistics concordance concordanceindex harrellsc auc auroc "
    "aucroc rocauc areaunderthecurve areaundertheroccurve",
    Measure.OE_RATIO: "oeratio oe observedexpected observedexpectedratio observedtoexpectedratio totaloeratio",
    Measure.SLOPE: "slope calibrationslope calslope",
    Measure.CALIBRATION_IN_THE_LARGE: "citl calibrationinthelarge calibrationintercept intercept",
    "eo_ratio": "eoratio eo expectedobserved expectedobservedratio",
    "observed_risk": "observedrisk po observedproportion observedprobability eventrate prevalence",
}
_PARTS = {
    "value": "estimate value",
    "se": "se standarderror stderr stderror",
    "ci_lower": "cilower lower lowerci lowerlimit lowerbound lowercilimit cilowerlimit cilow low cilb lb lcl lci ll",
    "ci_upper": "ciupper upper upperci upperlimit upperbound uppercilimit ciupperlimit cihigh high ciub ub ucl uci ul",
    "ci_level": "cilevel cilv confidencelevel",
    "interval": "ci confidenceinterval estimateci",
}
_OTHERS = {
    "study": "study studyid studyname studylabel author authors authoryear firstauthor label slab reference cohort id",
    "n_participants": "nparticipants n participants patients npatients samplesize total ntotal totaln "
    "numberofparticipants noofparticipants numberofpatients noofpatients",
    "n_events": "nevents events o observed observedevents numberofevents noofevents eventsn",
    "expected_events": "expectedevents e expected predictedevents nexpected",
    "expected_risk": "expectedrisk pe predictedrisk meanpredictedrisk expectedproportion expectedprobability",
    "cutoff": "cutoff cutoffs threshold cutpoint cutoffscore cutoffvalue",
    "true_positives": "truepositives truepositive truepos tp",
    "false_positives": "falsepositives falsepositive falsepos fp",
    "false_negatives": "falsenegatives falsenegative falseneg fn",
    "true_negatives": "truenegatives truenegative trueneg tn",
}
_OF_OTHER_FIGURES = {
    ("eo_ratio", "value"): "eo_ratio",
    ("eo_ratio", "se"): "eo_se",
    ("observed_risk", "value"): "observed_risk",
    ("observed_risk", "se"): "observed_risk_se",
}
_OF_THE_COHORT = {"n_participants", "n_events", "observed_risk"}
_USED = {
    Measure.C_STATISTIC: _OF_THE_COHORT,
    Measure.OE_RATIO: {*_OF_THE_COHORT, *_OF_OTHER_FIGURES.values(), "expected_events", "expected_risk"},
    ACCURACY: {"cutoff", *COUNTS},
}
_RISKS = {"n_events": "observed_risk", "expected_events": "expected_risk"}
_LEVEL = re.compile(r"(?<!\d)(?:(80|90|95|99) ?%?)(?!\d)")


class _Meaning(NamedTuple):
    figure: str  # Empty for a bare "SE", and for what is no part of a figure.
    field: str
    rank: int  # 0 for the documented spelling.


class Column(NamedTuple):
    position: int
    heading: str
    field: str  # Of `Reported`, or "interval", "study", "cutoff" or one of COUNTS.
    level: float | None  # As in "Lower 90% CI".
    is_percent: bool
    is_assumed: bool  # A bare "SE" that follows an unknown column, to which it might belong.


class Unclear(ValueError):
    """Headings that cannot be told apart."""


def _meanings() -> dict[str, _Meaning]:
    meanings: dict[str, _Meaning] = {}
    for field, spellings in (_PARTS | _OTHERS).items():
        meanings |= {each: _Meaning("", field, rank + (field in _PARTS)) for rank, each in enumerate(spellings.split())}
    for figure, names in _FIGURES.items():
        for rank, name in enumerate(names.split()):
            meanings[name] = _Meaning(figure, "value", rank)
            for part, spellings in _PARTS.items():
                for each in spellings.split():
                    for heading in (name + each, each + name, f"{each}of{name}"):
                        meanings.setdefault(heading, _Meaning(figure, part, int(part == "value")))
    return meanings


_MEANINGS = _meanings()


def is_heading(text: str) -> bool:
    return _meaning(text) is not None


def find_columns(header: list[str], measure: str) -> list[Column]:
    """Those that serve `measure`. A bare "SE" or "Lower" belongs to the nearest figure on its left."""
    meanings = [_meaning(heading) for heading in header]
    figures = [each.figure for each in meanings if each and each.figure in tuple(Measure)]
    owner = figures[0] if figures else measure
    candidates: dict[str, list[tuple[int, Column]]] = {}
    follows_unknown = False
    for index, (heading, meaning) in enumerate(zip(header, meanings, strict=True)):
        if meaning is None:
            follows_unknown = True
            continue
        owner, field = meaning.figure or owner, meaning.field
        is_assumed = follows_unknown = follows_unknown and field in _PARTS and not meaning.figure
        if re.fullmatch(r"(?i)(observed|expected)\W*%\W*", heading):
            field = _RISKS[field]
        if field in _PARTS and (owner != measure or measure == ACCURACY):
            field = _OF_OTHER_FIGURES.get((owner, field), "")
        if field in _PARTS or field == "study" or field in _USED.get(measure, ()):
            level = _LEVEL.search(heading)
            is_percent = bool(re.search(r"(?i)%|percent", _LEVEL.sub("", heading)))
            column = Column(index, heading, field, level and float(level[1]), is_percent, is_assumed)
            candidates.setdefault(field, []).append((meaning.rank, column))
    return sorted(_only(field, sorted(ranked)) for field, ranked in candidates.items())


def _only(field: str, ranked: list[tuple[int, Column]]) -> Column:
    (rank, best), *others = ranked
    if others and field != "study" and (rank or not others[0][0]):
        raise Unclear(f"The columns “{best.heading}” and “{others[0][1].heading}” mean the same. Remove or rename one.")
    return best


def _meaning(heading: str) -> _Meaning | None:
    if len(heading) > 80:
        return None
    text = _LEVEL.sub("", heading).casefold().replace("percent", "")
    whole, *around = (re.sub(r"[\W_]", "", each) for each in (text, *re.split(r"[()]", text)[:2]))
    if whole in _MEANINGS:
        meaning = _MEANINGS[whole]
        # "AUC (SE)" heads figures such as "0.72 (0.02)", and "SE (AUC)" the standard errors alone.
        is_both = len(around) == 2 and meaning.field == "se" and around[1] in _PARTS["se"].split()
        return meaning._replace(field="value", rank=1) if is_both else meaning
    # What is in brackets may be a unit or an abbreviation, as in "Cut-off (ppb)" and "Events (O)", but not a scale.
    outside = _MEANINGS.get(around[0]) if len(around) == 2 and not re.search(r"\b(ln|log|logit)\b", text) else None
    return outside and outside._replace(rank=outside.rank + 1)
