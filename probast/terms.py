"""What to look for in the paper, by PROBAST item. A term matches the start of a word, so most are stems."""

TERMS = {
    "q1_1": "cohort, trial, registry, case-control, prospective, retrospective, records",
    "q1_2 d1_rob": "inclusion, exclusion, exclude, eligib, consecutive",
    "d1_app": "setting, participants, eligib, characteristics",
    "q2_1 d2_rob d2_app": "predictor, covariate, measured, assessed",
    "q2_2 q3_5": "blind, masked, unaware, without knowledge",
    "q2_3": "baseline, admission, measured at, available",
    "q3_1 q3_2 q3_3 q3_4 d3_rob d3_app": "outcome, end point, defined as, adjudicat, ascertain",
    "q3_6": "follow-up, followed, horizon, interval",
    "q4_1": "sample size, events, EPV, EPP, power",
    "q4_2": "continuous, dichotomi, categori, spline, polynomial, cut-off",
    "q4_3": "exclude, lost to follow-up, withdr, drop-out, flow",
    "q4_4": "imputation, imputed, missing, complete case, MICE, listwise",
    "q4_5": "univaria, bivaria, stepwise, selection",
    "q4_6": "censor, competing, Cox, cluster, sampling",
    "q4_7": "calibrat, Hosmer, discriminat, AUC, AUROC, c-statistic, c-index, area under",
    "q4_8": "optimism, overfit, bootstrap, cross-valid, shrink, penali, split",
    "q4_9": "coefficient, final model, weights, points, equation",
    "d4_rob": "statistical analys, missing, validat",
    "overall_rob overall_app": "limitation, bias, generali",
}
