"""A saved analysis of test accuracy in the write-up."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import TypeVar

from exports.table import Note, Table
from synthesis.accuracy import forest_plots, roc_plots, tables, wording
from synthesis.accuracy.r_script import r_script
from synthesis.accuracy.results import Result
from synthesis.accuracy.rows import FORMS
from synthesis.accuracy.spec import accuracy_spec
from writeup.analyses_saved import Saved
from writeup.export import CSV, Export, R
from writeup.material import AGREED, Material
from writeup.provenance import provenance

T = TypeVar("T")

_TABLES = (
    ("", "accuracy at each cut-off", "Summary sensitivity, specificity and ratios.", tables.across_cutoffs),
    ("studies", "studies", "Each study’s counts, estimates and ratings at the chosen cut-off.", tables.of_studies),
    ("predictive", "predictive values", "At the chosen cut-off and prevalences.", tables.of_predictive_values),
    ("subgroups", "subgroups", "Summary accuracy in each subgroup, at the chosen cut-off.", tables.of_subgroups),
    ("left-out", "tables left out", "Each 2×2 table that is not pooled, and why.", tables.of_left_out),
)
_FIGURES = (
    ("forest", "paired forest plots", "Each study’s sensitivity and specificity.", forest_plots.paired_forest),
    ("roc", "ROC space", "The studies, the summary point and its regions.", roc_plots.roc_space),
    ("roc-cutoffs", "ROC space across cut-offs", "The summary point at each cut-off.", roc_plots.roc_across_cutoffs),
    ("predictive-plot", "predictive values by prevalence", "With their confidence limits.", roc_plots.predictive_plot),
    ("subgroup-forest", "forest plots by subgroup", "With each subgroup’s summary.", forest_plots.subgroup_forest),
)
_INPUTS = (
    ("input", "input", "The whole samples’ 2×2 tables, for R or the command pool.", tables.input_table),
    ("subgroup-input", "input for subgroups", "Each subgroup’s 2×2 tables, for R.", tables.subgroup_input),
)


def _result(saved: Saved, material: Material) -> Result:
    return material.once(saved.name(), lambda: Result(material[AGREED], accuracy_spec(saved.spec)))


def _made(make: Callable[[Result], T], saved: Saved, material: Material) -> T:
    return make(_result(saved, material))


def _with_notes(make: Callable[[Result], Table], saved: Saved, material: Material) -> Table:
    result = _result(saved, material)
    table = make(result)
    notes = [*table.notes, *map(Note, result.cautions), *provenance(result.data, [*FORMS])]
    return replace(table, notes=notes)


def _script(saved: Saved, material: Material) -> str:
    return r_script(_result(saved, material), saved.name("input"), saved.name("subgroup-input"))


def exports(saved: Saved, material: Material) -> Iterator[Export]:
    for part, title, summary, make in _TABLES:
        yield saved.export(part, title, summary, table=partial(_with_notes, make, saved), forms=FORMS)
    for part, title, summary, draw in _FIGURES:
        yield saved.figure(part, title, summary, partial(_made, draw, saved), forms=FORMS)
    for part, title, summary, make in _INPUTS:
        yield saved.export(part, title, summary, table=partial(_made, make, saved), formats=(CSV,), forms=FORMS)
    summary = "Fits the models again from the inputs, with lme4’s Laplace approximation."
    yield saved.export("script", "R script", summary, script=partial(_script, saved), formats=(R,), forms=FORMS)


def methods(saved: Saved, material: Material) -> list[str]:
    return wording.methods(_result(saved, material))


def results(saved: Saved, material: Material) -> list[str]:
    return wording.results(_result(saved, material))
