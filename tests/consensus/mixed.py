"""A fictional review with agreed work on models, index tests and predictor findings."""

from consensus.choosing import choose_forms
from consensus.importing import import_agreed
from consensus.index_tests import add_tests
from consensus.instrument import INSTRUMENTS
from consensus.values import STUDY, RowId, given
from tests.consensus.play import make_study, member


def cells(**texts):
    return {key: given(str(text)) for key, text in texts.items() if text is not None}


def tables(*rows):
    """Each is a cut-off, then TP, FP, FN and TN, and perhaps a subgroup."""
    keys = ("cutoff", "tp", "fp", "fn", "tn", "table_subgroup")
    return {RowId("tables", f"r{at}"): cells(**dict(zip(keys, row, strict=False))) for at, row in enumerate(rows)}


def finding(predictor, significant="yes", adjusted="yes", direction="worse", compared=None, outcome="Remission"):
    kind = {"type": "prognostic", "direction": direction}
    if compared:
        kind = {"type": "interaction", "favoured": compared[0], "other": compared[1]}
    said = {"predictor": predictor, "significant": significant, "adjusted": adjusted, "outcome": outcome, **kind}
    return cells(**{f"finding_{key}": text for key, text in said.items()})


def with_findings(cast, label, *found):
    study, _ = cast.review.studies.get_or_create(label=label)
    rows = {RowId("findings", f"r{at}"): each for at, each in enumerate(found)}
    import_agreed(study, "findings", {STUDY: rows | {RowId("study"): cells(country="Erewhon")}}, by=cast.lead)
    return study


def with_tests(cast, label, by_test):
    study, _ = cast.review.studies.get_or_create(label=label)
    added = add_tests(study, by=member(cast.review, cast.lead), names=list(by_test))
    standard = {RowId("reference"): cells(target_condition="Gloom", reference_standard="Gloom interview")}
    content = {each.pk: standard | tables(*rows) for each, rows in zip(added, by_test.values(), strict=True)}
    import_agreed(study, "accuracy", content | {STUDY: {RowId("study"): cells(country="Ruritania")}}, by=cast.lead)
    return study


def fill_mixed(cast):
    """Ash has only tests, Birch a model and a test, and Cedar only a model."""
    choose_forms(cast.review, list(INSTRUMENTS), by=cast.lead)
    for label in ("Birch 2020", "Cedar 2021"):
        study, (model,) = make_study(cast, label)
        import_agreed(study, "charms", {model.pk: {RowId("outcome"): cells(outcome_name="Relapse")}}, by=cast.lead)
        for key in ("probast", "probast_ai"):
            import_agreed(study, key, {}, by=cast.lead)
    ash = {"Mood-9": [(10, 45, 30, 5, 120), (8, 48, 50, 2, 100)], "Mood-2": [(3, 40, 0, 10, 150)]}
    for label, tests in {"Ash 2019": ash, "Birch 2020": {"mood-9": [("≥10", 16, 9, 4, 71)]}}.items():
        import_agreed(with_tests(cast, label, tests), "quadas2", {}, by=cast.lead)
    with_findings(cast, "Ash 2019", finding("Older age"), finding("Stress", compared=("CT", "SSRI")))
    with_findings(cast, "Birch 2020", finding("Older age", adjusted="no"), finding("Stress"), finding("Income"))
    with_findings(cast, "Cedar 2021", finding("older age", "no"), finding("Older age", adjusted="no"))
