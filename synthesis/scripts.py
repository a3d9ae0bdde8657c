"""An analysis of performance as an input table, and the R script that reproduces it from that table.

Nothing that a person typed is in the script. It names only columns, whose names are letters, digits and underscores.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from math import inf

from msgspec import structs

from exports.table import Note, Plain, Table, tidy_table
from exports.text import counted
from synthesis.results_types import Explained, Result, Row
from synthesis.statistics.estimates import Estimate, Reported
from synthesis.statistics.measures import Measure, Method
from synthesis.statistics.results import Asymmetry, Pooled, Regression
from synthesis.wording import export_name

_HEADINGS = {
    Measure.C_STATISTIC: ("c_statistic", "c"),
    Measure.OE_RATIO: ("oe_ratio", "oe"),
    Measure.SLOPE: ("slope", "slope"),
    Measure.CALIBRATION_IN_THE_LARGE: ("citl", "citl"),
}
_OF_THE_ESTIMATE = ("se", "ci_lower", "ci_upper", "ci_level")
_OF_THE_COHORT = ("n_participants", "n_events", "observed_risk")
_BACK = {"logit": "plogis", "log": "exp", "original": "identity"}

_OPENING = """\
# Reproduces analysis {number} of a review in Concord: the {noun}, pooled on the {scale} scale.
# Run it in the folder that holds its input, or name the file: Rscript SCRIPT.r INPUT.csv
library(metafor)

input <- commandArgs(trailingOnly = TRUE)
if (!length(input)) input <- Sys.glob(c("*{input}*.csv", "../csv/{input}.csv"))
if (length(input) != 1) stop("Name the input file, or keep just one {input}.csv in this folder.")
d <- read.csv(input, colClasses = "character", na.strings = "", check.names = FALSE, encoding = "UTF-8")
names(d)[1] <- "study"  # Without the byte-order mark.

# yi and sei are each row's estimate and standard error on that scale. The column "derivation" says how they follow
# from what was reported, as in metamisc, and "remarks" where a rule applied that metamisc does not have.
d$yi <- as.numeric(d$yi)
d$sei <- as.numeric(d$sei)
back <- {back}
"""
_FITTING = """
fit <- function(rows, test = "{test}", ...) {{
  run <- function(test) {{
    rma(yi = rows$yi, sei = rows$sei, method = "REML", test = test, ...,
        control = list(threshold = 1e-10, maxiter = 10000, stepadj = 0.5))
  }}
  wald <- run("z")
  if (test == "z" || wald$k == wald$p) return(wald)
  # With no scatter, a Hartung-Knapp interval has no width. Its factor is then taken as 1, which is test = "t".
  scatter <- sum(resid(wald)^2 / (wald$vi + wald$tau2)) / (wald$k - wald$p)
  run(if (scatter < 1e-14) "t" else "knha")
}}

# The prediction interval is that of metamisc's valmeta: t on k - 2 degrees of freedom, so none below three rows.
pool <- function(rows) {{
  m <- fit(rows)
  half <- if (m$k > 2) qt(0.975, m$k - 2) * sqrt(m$tau2 + m$se^2) else NA
  c(k = m$k, estimate = back(m$b[1]), lower = back(m$ci.lb), upper = back(m$ci.ub),
    pi_lower = back(m$b[1] - half), pi_upper = back(m$b[1] + half), tau2 = m$tau2, I2 = m$I2)
}}

results <- list(pooled = pool(d))
"""
_SUBGROUPS = """
# Each subgroup has its own tau2, and Cochran's Q compares their Wald estimates.
subgroups <- function(level, least) {
  groups <- Filter(function(rows) nrow(rows) >= least, split(d, factor(level, unique(level))))
  fits <- lapply(groups, fit, test = "z")
  between <- if (length(fits) > 1) rma(sapply(fits, coef), sei = sapply(fits, `[[`, "se"), method = "EE")
  list(groups = do.call(rbind, lapply(groups, pool)), between = c(Q = between$QE, p = between$QEp))
}
"""
_REGRESSION = """
# On the rows that have a value. A category's reference is the level in row `reference`.
regression <- function(x, least, reference) {
  if (is.character(x)) x <- relevel(factor(x, names(which(table(x) >= least))), x[reference])
  m <- fit(d[!is.na(x), ], mods = model.matrix(~x)[, -1, drop = FALSE])
  list(coefficients = coef(summary(m)), test = c(statistic = m$QM, p = m$QMp, tau2 = m$tau2))
}
"""
_ESTIMATES_ALONE = """
# Concord found too little to pool, so these are the estimates alone.
half <- qnorm(0.975) * d$sei
results <- data.frame(study = d$study, estimate = back(d$yi), lower = back(d$yi - half), upper = back(d$yi + half))
"""


def _columns(result: Result) -> list[str]:
    """One for each moderator. Its number keeps it apart from the others, whatever is left of its label."""
    words = (re.findall("[a-z0-9]+", each.label.lower())[:5] for each in result.explained)
    return ["_".join([f"by{place}", *each])[:60] for place, each in enumerate(words, 1)]


def _plain(value: str | float | None) -> Plain:
    return Decimal(repr(value).removesuffix(".0")) if isinstance(value, float) else value


def _reported(row: Row, estimate: Estimate) -> Reported:
    """An accuracy goes with its standard error, or it would get that of a C-statistic from the counts."""
    if not row.is_stand_in:
        return _without_the_impossible(row.reported)
    se = estimate.se * estimate.value * (1 - estimate.value)
    return Reported(value=estimate.value, se=se, n_participants=row.reported.n_participants)


def _without_the_impossible(reported: Reported) -> Reported:
    """The analysis has set these aside, as the row's remarks say, and `pool` would refuse the whole file for one."""
    most = {"se": inf, "n_events": inf, "expected_events": inf, "observed_risk": 1, "expected_risk": 1}
    wrong = [name for name, limit in most.items() if not 0 <= (getattr(reported, name) or 0) <= limit]
    return structs.replace(reported, **dict.fromkeys(wrong))


def input_table(result: Result) -> Table:
    """The rows that are used, under the headings that the command `pool` reads."""
    measure = result.spec.measure
    name, prefix = _HEADINGS[measure]
    fields = {"value": name} | {each: f"{prefix}_{each}" for each in _OF_THE_ESTIMATE}
    fields |= {each: each for each in _OF_THE_COHORT}
    if measure is Measure.OE_RATIO:
        fields |= {each: each for each in ("expected_events", "expected_risk")}
    head = ["study", *fields.values(), "yi", "sei", "derivation", "remarks", "risk_of_bias", "stand_in"]
    rows = []
    for at, (row, estimate) in enumerate((row, row.estimate) for row in result.rows if row.estimate):
        reported = _reported(row, estimate)
        figures = [*(getattr(reported, field) for field in fields), estimate.y, estimate.se]
        remarks = " ".join([*row.cautions, *(f"Flag: {flag}." for flag in row.flags)])
        about = [estimate.derivation, remarks, row.rating and row.rating.value, int(row.is_stand_in)]
        rows.append([row.label, *map(_plain, figures), *about, *(_plain(each.values[at]) for each in result.explained)])
    table = tidy_table("input", "The rows that are used", [*head, *_columns(result)], rows)
    left_out = f"Left out, and listed with reasons in the analysis’s table: {counted(len(result.left_out), 'row')}."
    return replace(table, notes=[Note(left_out)] * bool(result.left_out))


def r_script(result: Result, number: int) -> str:
    measure = result.spec.measure
    about = {"noun": measure.noun, "scale": measure.scale, "back": _BACK[measure.scale]}
    opening = _OPENING.format(number=number, input=export_name(number, "input"), **about)
    body = "".join(_analyses(result)) if result.pooled else _ESTIMATES_ALONE
    return f"{opening}{body}\nprint(results, digits = 6)\n"


def _analyses(result: Result) -> Iterator[str]:
    yield _FITTING.format(test="z" if result.spec.method is Method.WALD else "knha")
    for name, restricted, rows in (
        ("low_risk_of_bias", result.low_risk, 'd$risk_of_bias %in% "low"'),
        ("without_accuracy", result.without_stand_ins, 'd$stand_in == "0"'),
    ):
        if restricted and isinstance(restricted.pooled, Pooled):
            yield f"results${name} <- pool(d[{rows}, ])\n"
    if result.leave_one_out:
        yield "results$leave_one_out <- t(sapply(setNames(seq_len(nrow(d)), d$study), function(i) pool(d[-i, ])))\n"
    if isinstance(result.funnel, Asymmetry):
        yield 'egger <- regtest(d$yi, sei = d$sei, model = "lm")\nresults$egger <- c(t = egger$zval, p = egger$pval)\n'
    yield _SUBGROUPS * any(each.subgroups for each in result.explained)
    yield _REGRESSION * any(isinstance(each.regression, Regression) for each in result.explained)
    yield "\n" * bool(result.explained)
    for explained, column in zip(result.explained, _columns(result), strict=True):
        yield from _moderator(explained, column, result.spec.least_in_group)


def _moderator(explained: Explained, column: str, least: int) -> Iterator[str]:
    if explained.subgroups:
        yield f"results${column}_subgroups <- subgroups(d${column}, least = {least:d})\n"
    if not isinstance(explained.regression, Regression):
        yield f"# Concord fitted no meta-regression on {column}. The analysis's table says why.\n"
    elif explained.is_number:
        yield f"results${column}_regression <- regression(as.numeric(d${column}))\n"
    else:
        row = explained.values.index(explained.regression.coefficients[1].reference) + 1
        yield f"results${column}_regression <- regression(d${column}, least = {least:d}, reference = {row})\n"
