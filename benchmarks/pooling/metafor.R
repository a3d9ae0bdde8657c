# Rscript metafor.R FILE            pools a table of slopes, as `concord pool` does
# Rscript metafor.R FILE TASK RUNS  prints the result of "pool" or "leave1out", then each run's milliseconds
suppressMessages(library(metafor))
arguments <- commandArgs(trailingOnly = TRUE)
d <- read.csv(arguments[1])
fit <- rma(slope, sei = slope_se, data = d, method = "REML", test = "knha")
if (length(arguments) == 1) {
  cat(coef(fit), fit$ci.lb, fit$ci.ub, fit$tau2, fit$I2, predict(fit)$pi.lb, "\n")
  quit()
}
task <- switch(arguments[2],
  pool = function() predict(rma(slope, sei = slope_se, data = d, method = "REML", test = "knha"))$pred,
  leave1out = function() leave1out(fit)$estimate[1]
)
cat(task(), "\n")
for (run in seq_len(as.integer(arguments[3]))) {
  start <- Sys.time()
  task()
  cat(1000 * as.numeric(Sys.time() - start, units = "secs"), "\n")
}
