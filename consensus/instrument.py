"""What the engine is handed for each form. It knows no instrument by name."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from consensus.definition import Form
from consensus.values import Part, RowId
from studies.kinds import EvaluationKind


@dataclass(frozen=True)
class Problem:
    """Something that stops a sheet from being submitted or agreed."""

    row: RowId
    item: str
    message: str
    excusable: bool = True  # A paper can be wrong: a note on the answer keeps it "as reported".


@dataclass(frozen=True)
class Remark:
    """Shown under an item: a computed value, a suggestion, or a hint with its evidence. Never an answer."""

    row: RowId
    item: str
    text: str
    points_to: str = ""  # The code of the option that it suggests, if it suggests one.
    topic: str = ""  # Names a further hint on one item, whose changes are watched apart from the first's.


# Each rule gets one evaluation's answers with its kind, or the study's own answers with None. Answers to items that are
# not asked (by kind or by condition) are left out.
Checks = Callable[[Part, EvaluationKind | None], Iterable[Problem]]
Remarks = Callable[[Part, EvaluationKind | None], Iterable[Remark]]


def _nothing(part: Part, kind: EvaluationKind | None) -> tuple[()]:
    return ()


@dataclass(frozen=True)
class Instrument:
    form: Form  # What a new review starts with. A review keeps its own versions, which may lack some items.
    verb: str  # "Extract", "Appraise": the button that opens a sheet.
    check: Checks = _nothing
    derive: Remarks = _nothing
    reads: str = ""  # The key of another form, whose answers feed `hints` and `facts`.
    hints: Remarks = _nothing  # Gets the other form's answers, and returns remarks on this form's items.
    facts: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # Section → the other form's items or tables.
    summary: str = ""  # What it is for, in a sentence, for a lead who is choosing.
    is_usual: bool = False  # A review uses it until a lead chooses.
    # Section → a button's label and the name of a URL (review, sheet, evaluation) whose page fills its rows.
    fillers: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    tailor: Callable[[Form], "Instrument"] | None = None  # For rules that depend on which items a review's form has.

    def for_form(self, form: Form) -> "Instrument":
        """With the `check` and `derive` that suit a review's own version of the form."""
        return self.tailor(form) if self.tailor else self


INSTRUMENTS: dict[str, Instrument] = {}


def register(instrument: Instrument) -> None:
    """Let reviews choose an instrument. One that reads another comes after it in every list."""
    INSTRUMENTS[instrument.form.key] = instrument
    for reader in [key for key, other in INSTRUMENTS.items() if other.reads]:
        INSTRUMENTS[reader] = INSTRUMENTS.pop(reader)
