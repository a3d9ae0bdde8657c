"""The form for what a study found about single predictors, outside any prediction model."""

from collections.abc import Iterator

from consensus.definition import Condition, Form, Item, Kind, Section
from consensus.instrument import Problem
from consensus.values import Part, rows_of
from extraction.charms import STUDY, options
from extraction.checks import out_of_range
from extraction.facts import text
from studies.kinds import EvaluationKind
from studies.names import fold

IS_PROGNOSTIC = Condition("finding_type", ("prognostic",))
IS_INTERACTION = Condition("finding_type", ("interaction",))

# fmt: off
SAMPLE = Section("sample", "Sample", per_study=True, joined=True, items=(
    Item("design", "Design", Kind.CHOICE, "How people came to have their treatment.",
         options=options(randomised="Randomised trial", uncontrolled="Uncontrolled trial",
                         observational="Observational study", pooled="Pooled or meta-analysis", other="Other"),
         terms=("randomi", "cohort", "open-label")),
    Item("population", "Population", Kind.PROSE, "Who took part, with any age limits and diagnoses.",
         terms=("eligible", "inclusion")),
    Item("participants", "Participants", Kind.COUNT, "The number analysed.", terms=("participants", "sample")),
    Item("treatments", "Treatments", Kind.TEXT, "Every treatment that was given.", terms=("treated", "assigned")),
))

ROWS = Section(
    "findings", "Findings", per_study=True, row_name="finding",
    row_key=("finding_predictor", "finding_type", "finding_outcome", "finding_adjusted", "finding_favoured",
             "finding_other"),
    help="One row for each association that was examined, significant or not.", items=(
    Item("finding_predictor", "Predictor", Kind.PREDICTOR, "Use the review’s name for it, if there is one.",
         takes_states=False, terms=("predict", "associated")),
    Item("finding_type", "Type", Kind.CHOICE,
         "Prognostic: it goes with the outcome whatever the treatment. Interaction: it changes which treatment does "
         "better.", options=options(prognostic="Prognostic", interaction="Treatment interaction"), takes_states=False,
         terms=("interaction", "moderat", "prescriptive")),
    Item("finding_outcome", "Outcome", Kind.TEXT, "A short name, such as Remission.", terms=("outcome",)),
    Item("finding_direction", "Direction", Kind.CHOICE, "When the predictor is present, or higher.", when=IS_PROGNOSTIC,
         options=options(worse="Worse outcome", better="Better outcome", mixed="Mixed or non-linear", none="None")),
    Item("finding_favoured", "Treatment that did better", Kind.TEXT,
         "When the predictor is present, or higher. If neither did, the first of the two in the alphabet.",
         when=IS_INTERACTION),
    Item("finding_other", "Compared with", Kind.TEXT, "The other treatment.", when=IS_INTERACTION),
    Item("finding_significant", "Significance", Kind.CHOICE, "At P < 0.05, unless the protocol sets another level.",
         options=options(yes="Significant", no="Not significant"), terms=("significant",)),
    Item("finding_adjusted", "Adjustment", Kind.CHOICE, "Adjusted if it comes from an analysis with other predictors.",
         options=options(yes="Adjusted", no="Unadjusted"), terms=("adjust", "multivaria", "controlling")),
    Item("finding_detail", "Detail", Kind.TEXT, "Such as the estimate, its P value and what it was adjusted for.",
         optional=True, takes_states=False),
))

FINDINGS = Form("findings", "Predictor findings", (STUDY, SAMPLE, ROWS), kinds=())
# fmt: on


def check(part: Part, kind: EvaluationKind | None) -> Iterator[Problem]:
    yield from out_of_range(FINDINGS, part, {"participants": (1, None)})
    for row, cells in rows_of(part, ROWS.key).items():
        if (favoured := fold(text(cells, "finding_favoured"))) and favoured == fold(text(cells, "finding_other")):
            yield Problem(row, "finding_other", "Name two different treatments.", excusable=False)
