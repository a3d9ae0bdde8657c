"""What each appraisal tool rates. Its domains and questions are read from a review's own form: see `Appraisal`."""

from typing import NamedTuple

from consensus.definition import Condition, Form
from probast.definition import PROBAST
from probast.probast_ai import IS_EVALUATED, PROBAST_AI
from probast.quadas2 import QUADAS2


class Aspect(NamedTuple):
    """Something that domains are rated for."""

    suffix: str  # Ends the keys of its judgements.
    name: str
    subject: str  # In a sentence.
    overall_label: str
    is_suggested: bool = True  # By the signalling questions of the judgement's domain.
    when: Condition | None = None  # Without this, an evaluation has no overall rating.

    @property
    def overall_key(self) -> str:
        return f"overall_{self.suffix}"


QUALITY = Aspect("quality", "Quality concern", "concern about quality", "Overall concern about quality")
BIAS = Aspect("rob", "Risk of bias", "risk of bias", "Overall assessment of risk of bias")
APPLICABILITY = Aspect(
    "app", "Applicability", "concern about applicability", "Overall concern for applicability", is_suggested=False
)


class Tool(NamedTuple):
    form: Form  # As a new review gets it.
    summary: str
    bias: Aspect = BIAS
    quality: Aspect | None = None
    has_overall: bool = True
    if_all_low: str = ""  # Told to the reviewer of a development whose overall risk of bias comes out Low.

    @property
    def key(self) -> str:
        return self.form.key

    @property
    def aspects(self) -> list[Aspect]:
        return [each for each in (self.quality, self.bias, APPLICABILITY) if each]

    @property
    def subject(self) -> str:
        return f"{'quality, ' if self.quality else ''}risk of bias and applicability"


CONSIDER_HIGH = (
    "If this model has no external validation, consider overriding to High, unless it was developed on a very large "
    "data set and internally validated."
)
USUAL = Tool(
    PROBAST, "Risk of bias and applicability of each model's development and validations.", if_all_low=CONSIDER_HIGH
)
_OTHERS = (
    Tool(
        PROBAST_AI,
        "Quality of each model's development, and risk of bias in its evaluation, for regression or machine learning.",
        BIAS._replace(when=IS_EVALUATED),
        QUALITY,
    ),
    Tool(QUADAS2, "Risk of bias and applicability of each index test in a study of accuracy.", has_overall=False),
)
TOOLS = {each.key: each for each in (USUAL, *_OTHERS)}
