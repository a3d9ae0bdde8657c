"""What an import did, or would do. It speaks only of the file and of progress, never of anyone's blind answers."""

from collections import Counter
from enum import StrEnum

from msgspec import Struct, field

from exports.text import counted


class Outcome(StrEnum):
    FILLED = "filled"
    PROPOSED = "proposed as a correction"
    UNCHANGED = "already there"
    SKIPPED = "skipped"


class FormLine(Struct):
    title: str
    outcome: Outcome
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.title}: {self.outcome}. {self.detail}".strip()


class StudyLine(Struct):
    id: int  # In a forecast, that of a new study means nothing.
    label: str
    written: str  # As the file has it.
    is_new: bool
    evaluations: list[tuple[str, bool]] = field(default_factory=list)  # Each with whether it is new.
    forms: list[FormLine] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)

    @property
    def match(self) -> str:
        return "new" if self.is_new else "matched" if self.written == self.label else f"matched to “{self.written}”"

    @property
    def needs_a_look(self) -> bool:
        return bool(self.flags) or any(each.outcome in (Outcome.PROPOSED, Outcome.SKIPPED) for each in self.forms)


class Report(Struct):
    target: str  # "agreed data", or whose sheets.
    studies: list[StudyLine] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    is_forecast: bool = False

    @property
    def outcomes(self) -> Counter[Outcome]:
        return Counter(line.outcome for study in self.studies for line in study.forms)

    @property
    def summary(self) -> list[str]:
        studies = [study.is_new for study in self.studies]
        evaluations = [is_new for study in self.studies for _, is_new in study.evaluations]
        lines = [
            f"{counted(len(found), *noun)}: {sum(found):,} new, {len(found) - sum(found):,} matched."
            for found, noun in ((studies, ("study", "studies")), (evaluations, ("evaluation",)))
            if found
        ]
        lines += [f"{counted(count, 'form')} {outcome}." for outcome, count in self.outcomes.items()]
        if flags := sum(len(study.flags) for study in self.studies):
            lines.append(f"{counted(flags, 'answer')} flagged.")
        return lines

    def __str__(self) -> str:
        lines = []
        for study in self.studies:
            lines.append(f"{study.label} ({study.match})")
            lines += [f"  {name} ({'new' if is_new else 'matched'})" for name, is_new in study.evaluations]
            lines += [f"  {line}" for line in study.forms] + [f"  Flagged: {flag}" for flag in study.flags]
        lines += [f"Warning: {warning}" for warning in self.warnings]
        verb = "Nothing was stored. This would be imported" if self.is_forecast else "Imported"
        return "\n".join([*lines, f"{verb} as {self.target}.", *self.summary])
