"""What a file says about some studies, ready to be stored. Nothing here refers to the database."""

from msgspec import Struct, field

from consensus.definition import Form
from consensus.values import Part
from studies.kinds import EvaluationKind


class ParcelEvaluation(Struct, kw_only=True):
    kind: EvaluationKind
    model: str = ""  # The model or index test. Empty if the file names none.
    cohort: str = ""  # Tells two validations of one model apart.
    outside_source: str = ""  # Where the model was developed, if no study of the review did that.
    model_key: str = ""  # Evaluations with one key are of one model, in whichever study. Empty if the file has no ids.
    # By form key. A value's text is as it is stored: option codes, or a number that `Decimal` reads. The rows of a
    # repeating section may have any distinct slots, such as "1" and "2".
    forms: dict[str, Part] = field(default_factory=dict)


class ParcelStudy(Struct, kw_only=True):
    label: str
    citations: list[str] = field(default_factory=list)  # One for each report: a reference in words, a DOI, or both.
    forms: dict[str, Part] = field(default_factory=dict)  # By form key: the sections that are asked once for a study.
    evaluations: list[ParcelEvaluation] = field(default_factory=list)


class Parcel(Struct, kw_only=True):
    studies: list[ParcelStudy] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # Whole sentences, shown with the report.
    name: str = ""  # The file's, for the history.
    is_exact: bool = False  # Concord wrote the file: citations stay as worded, and a form can be agreed yet empty.
    definitions: list[Form] = field(default_factory=list)  # The forms that were answered, if the file describes them.

    @property
    def form_keys(self) -> list[str]:
        """The forms that have an answer here."""
        holders = [forms for study in self.studies for forms in (study.forms, *(e.forms for e in study.evaluations))]
        return list(dict.fromkeys(key for forms in holders for key, part in forms.items() if any(part.values())))
