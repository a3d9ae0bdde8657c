"""The files and paragraphs of a saved analysis of model performance."""

from collections.abc import Iterator
from functools import partial

from consensus.versions import current_forms
from exports.drawing import Drawing
from extraction.charms import CHARMS
from probast.tools import TOOLS
from synthesis import plots
from synthesis.moderators import moderators_in
from synthesis.plots_notes import nothing
from synthesis.results_types import Result
from synthesis.scripts import input_table, r_script
from synthesis.spec import spec_from_json
from synthesis.wording import moderator_part
from writeup import analyses_performance_table as tables
from writeup import analyses_performance_text as text
from writeup.analyses_saved import Saved
from writeup.export import CSV, Export, R
from writeup.material import AGREED, Material
from writeup.predictors import CODEBOOK

_FORMS = [CHARMS.key, *TOOLS]


def result_of(saved: Saved, material: Material) -> Result:
    from synthesis.results import analyse

    return material.once(
        saved.name(), lambda: analyse(material[AGREED], spec_from_json(saved.spec), material[CODEBOOK])
    )


def exports(saved: Saved, material: Material) -> Iterator[Export]:
    result = partial(result_of, saved)
    yield saved.export(
        "",
        "rows and results",
        "Each row with how it was derived or why it is left out, then the pooled results and their tests.",
        table=lambda material: tables.rows_and_results(saved, result(material), material[AGREED]),
        forms=_FORMS,
    )
    yield saved.figure(
        "forest",
        "forest plot",
        "Each estimate with its weight and risk of bias, and the pooled result.",
        lambda material: plots.forest(result(material)),
        forms=_FORMS,
    )
    for key, label in _moderators(saved, material).items():
        summary = "A forest plot of its subgroups or, for a number, a bubble plot."
        yield saved.figure(moderator_part(key), f"by {label}", summary, partial(_by, saved, key), forms=_FORMS)
    yield saved.figure(
        "leave-one-out",
        "leave-one-out plot",
        "The pooled result without each row in turn.",
        lambda material: plots.leave_one_out(result(material)),
        table=lambda material: tables.leave_one_out(saved, result(material)),
        forms=_FORMS,
    )
    yield saved.figure(
        "funnel",
        "funnel plot",
        "Each estimate against its standard error.",
        lambda material: plots.funnel(result(material)),
        forms=_FORMS,
    )
    yield saved.export(
        "input",
        "input",
        "The rows that are used, for the R script and for the command pool.",
        formats=(CSV,),
        table=lambda material: input_table(result(material)),
        forms=_FORMS,
    )
    yield saved.export(
        "script",
        "R script",
        "Reproduces the analysis from its input, with metafor.",
        formats=(R,),
        script=lambda material: r_script(result(material), saved.id),
        forms=_FORMS,
    )


def _moderators(saved: Saved, material: Material) -> dict[str, str]:
    if not (keys := spec_from_json(saved.spec).moderators):
        return {}

    def read() -> dict[str, str]:
        forms = material[AGREED].forms if material.snapshot else current_forms(material.review)
        return {key: each.label for key, each in moderators_in(forms, material[CODEBOOK]).items()}

    labels = material.once("labels of moderators", read)
    return {key: labels[key] for key in keys if key in labels}


def _by(saved: Saved, key: str, material: Material) -> Drawing[None]:
    result = result_of(saved, material)
    explained = next((each for each in result.explained if each.key == key), None)
    return plots.by_moderator(result, explained) if explained else nothing(saved.title, result.too_little)


def methods(saved: Saved, material: Material) -> list[str]:
    return text.methods(result_of(saved, material))


def results(saved: Saved, material: Material) -> list[str]:
    return text.results(result_of(saved, material))
