"""A short R script that fits an analysis again from its input files. None of the review's text is in it."""

from synthesis.accuracy.results import Result
from synthesis.statistics.bivariate import FEWEST_STUDIES, NODES

_START = """\
# The bivariate model of sensitivity and specificity.
# Run it in the folder that holds its input, or name the files: Rscript SCRIPT.r INPUT.csv [SUBGROUP-INPUT.csv]
# With two random effects lme4 offers only the Laplace approximation. Concord uses adaptive quadrature with {nodes}
# nodes, so the results differ slightly.
# Where the model has no finite estimate, Concord summarises each measure alone.
library(lme4)

input <- function(name, place) {{
  file <- commandArgs(trailingOnly = TRUE)[place]
  if (is.na(file)) file <- Sys.glob(sprintf(c("*%s*.csv", "../csv/%s.csv"), name))
  if (length(file) != 1) stop("Name the input file, or keep just one ", name, ".csv in this folder.")
  d <- read.csv(file, na.strings = "", check.names = FALSE, encoding = "UTF-8")
  setNames(d, c("group", names(d)[-1]))  # Without the byte-order mark.
}}

bivariate <- function(d) {{
  long <- data.frame(
    sample = factor(rep(seq_len(nrow(d)), 2)), sens = rep(1:0, each = nrow(d)), spec = rep(0:1, each = nrow(d)),
    correct = c(d$true_positives, d$true_negatives), wrong = c(d$false_negatives, d$false_positives))
  fit <- glmer(cbind(correct, wrong) ~ 0 + sens + spec + (0 + sens + spec | sample), long, binomial,
    control = glmerControl(optimizer = "bobyqa", tolPwrss = 1e-13, optCtrl = list(rhoend = 1e-10, maxfun = 1e5)))
  half <- qnorm(0.975) * sqrt(diag(as.matrix(vcov(fit))))
  round(plogis(cbind(estimate = fixef(fit), lower = fixef(fit) - half, upper = fixef(fit) + half)), 4)
}}

each_group <- function(d, groups, least) for (name in unique(groups)) {{
  rows <- d[groups == name, ]
  cat("\\n", name, ", tables: ", nrow(rows), "\\n", sep = "")
  if (nrow(rows) < least) cat("Too few for the bivariate model.\\n") else try(print(bivariate(rows)))
}}

d <- input("{name}", 1)
each_group(d, sprintf("Cut-off %s", d$group), least = {least})
"""
_SUBGROUPS = """\
d <- input("{name}", 2)
each_group(d, paste0(d$group, ": ", d$subgroup), least = {least})
"""


def r_script(result: Result, input_name: str, subgroups_name: str) -> str:
    spec = result.spec
    script = _START.format(nodes=NODES, name=input_name, least=max(FEWEST_STUDIES, spec.least_to_pool))
    subgroups = _SUBGROUPS.format(name=subgroups_name, least=max(FEWEST_STUDIES, spec.least_in_group))
    return script + subgroups * bool(result.comparisons)
