"""A small instrument with one of everything that the engine supports, and a second that takes hints from it."""

from consensus.definition import Condition, Form, Item, Kind, Option, Section
from consensus.instrument import Instrument, Problem
from consensus.values import BLANK, RowId, plain
from studies.kinds import EvaluationKind

DEVELOPMENT = EvaluationKind.DEVELOPMENT
RATINGS = (Option("low", "Low", "fine"), Option("lowish", "Lowish", "fine"), Option("high", "High"))
DESIGNS = (Option("cohort", "Cohort"), Option("other", "Other"))

TOY = Form(
    "toy",
    "Toy",
    (
        Section("study", "Study", (Item("country", "Country", Kind.TEXT),), per_study=True),
        Section(
            "main",
            "Main",
            (
                Item("design", "Design", Kind.CHOICE, options=DESIGNS),
                Item("detail", "Which", Kind.TEXT, when=Condition("design", ("other",))),
                Item("size", "Participants", Kind.COUNT),
                Item("events", "Events", Kind.COUNT),
                Item("slope", "Slope", Kind.NUMBER),
                Item("se", "Its SE", Kind.NUMBER, optional=True, settled_with="slope"),
                Item("shrunk", "Shrunk by", Kind.NUMBER, optional=True, settled_with="slope", only=DEVELOPMENT),
                Item("method", "Method", Kind.TEXT, only=DEVELOPMENT),
                Item("rating", "Rating", Kind.CHOICE, options=RATINGS),
                Item("overall", "Override", Kind.CHOICE, options=RATINGS, optional=True, rests_on=("rating",)),
            ),
        ),
        Section(
            "terms",
            "Terms",
            (
                Item("name", "Predictor", Kind.PREDICTOR),
                Item("unit", "Unit", Kind.TEXT, optional=True),
                Item("weight", "Weight", Kind.NUMBER, only=DEVELOPMENT),
            ),
            row_key=("name",),
            row_name="term",
        ),
    ),
)

# What people might type for each item. Some entries are one answer, written in two ways.
TYPED = {
    "country": ["Chile", "chile ", "Peru"],
    "design": ["cohort", "other"],
    "detail": ["Registry", "Survey"],
    "size": ["100", "10"],
    "events": ["5", "50"],
    "slope": ["0.72", "0.720", "1"],
    "se": ["0.1", "0.2"],
    "shrunk": ["0.9", "0.8"],
    "method": ["Cox", "COX", "Lasso"],
    "rating": ["low", "lowish", "high"],
    "overall": ["high", "low"],
    "name": ["Age", "age", "Sex", "Sleep"],
    "unit": ["years", "days"],
    "weight": ["1.5", "1.50", "2"],
}


def check(part, kind):
    size, events = (plain(part).get(key, BLANK).number for key in ("size", "events"))
    if size and events and events > size:
        yield Problem(RowId("main"), "events", "More events than participants.")


INSTRUMENT = Instrument(TOY, "Fill in", check)
READER = Instrument(Form("reader", "Reader", ()), "Read", reads="toy")
