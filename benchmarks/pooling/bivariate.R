# Rscript bivariate.R FILE RUNS  prints the log-likelihood of glmer's Laplace fit, then each run's milliseconds
suppressMessages(library(lme4))
arguments <- commandArgs(trailingOnly = TRUE)
d <- read.csv(arguments[1])
k <- nrow(d)
long <- data.frame(
  study = factor(rep(1:k, 2)), sens = rep(1:0, each = k), spec = rep(0:1, each = k),
  correct = c(d$tp, d$tn), wrong = c(d$fn, d$fp)
)
task <- function() suppressWarnings(suppressMessages(
  glmer(cbind(correct, wrong) ~ 0 + sens + spec + (0 + sens + spec | study), data = long, family = binomial)
))
cat(logLik(task()), "\n")
for (run in seq_len(as.integer(arguments[2]))) {
  start <- Sys.time()
  task()
  cat(1000 * as.numeric(Sys.time() - start, units = "secs"), "\n")
}
