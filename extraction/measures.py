"""The performance measures that CHARMS offers: what each assesses, and the values it can take."""

from enum import StrEnum
from typing import NamedTuple


class Aspect(StrEnum):
    DISCRIMINATION = "discrimination"
    CALIBRATION = "calibration"
    CLASSIFICATION = "classification"
    OVERALL = "overall"
    UTILITY = "utility"
    OTHER = "other"


class Measure(NamedTuple):
    code: str
    label: str
    aspect: Aspect
    least: int | None = None
    most: int | None = None

    @property
    def is_proportion(self) -> bool:
        return (self.least, self.most) == (0, 1)


MEASURES = {
    measure.code: measure
    for measure in (
        Measure("c_statistic", "C-statistic or AUC", Aspect.DISCRIMINATION, 0, 1),
        Measure("harrell_c", "Harrell’s C", Aspect.DISCRIMINATION, 0, 1),
        Measure("d_statistic", "D statistic", Aspect.DISCRIMINATION),
        Measure("calibration_slope", "Calibration slope", Aspect.CALIBRATION),
        Measure("calibration_in_the_large", "Calibration-in-the-large", Aspect.CALIBRATION),
        Measure("oe_ratio", "O:E ratio", Aspect.CALIBRATION, 0),
        Measure("observed_events", "Observed events", Aspect.CALIBRATION, 0),
        Measure("expected_events", "Expected events", Aspect.CALIBRATION, 0),
        Measure("observed_risk", "Observed risk", Aspect.CALIBRATION, 0, 1),
        Measure("expected_risk", "Mean predicted risk", Aspect.CALIBRATION, 0, 1),
        Measure("calibration_plot", "Calibration plot", Aspect.CALIBRATION),
        Measure("hosmer_lemeshow", "Hosmer-Lemeshow χ²", Aspect.CALIBRATION, 0),
        Measure("sensitivity", "Sensitivity", Aspect.CLASSIFICATION, 0, 1),
        Measure("specificity", "Specificity", Aspect.CLASSIFICATION, 0, 1),
        Measure("ppv", "Positive predictive value", Aspect.CLASSIFICATION, 0, 1),
        Measure("npv", "Negative predictive value", Aspect.CLASSIFICATION, 0, 1),
        Measure("accuracy", "Accuracy", Aspect.CLASSIFICATION, 0, 1),
        # No R² has a floor: on new data a model can predict worse than the mean does.
        Measure("r2", "R²", Aspect.OVERALL, most=1),
        Measure("r2_adjusted", "Adjusted R²", Aspect.OVERALL, most=1),
        Measure("r2_nagelkerke", "Nagelkerke R²", Aspect.OVERALL, most=1),
        Measure("r2_cox_snell", "Cox-Snell R²", Aspect.OVERALL, most=1),
        Measure("r2_mcfadden", "McFadden (Hosmer-Lemeshow) R²", Aspect.OVERALL, most=1),
        Measure("r2_royston", "Royston R²", Aspect.OVERALL, most=1),
        Measure("brier", "Brier score", Aspect.OVERALL, 0, 1),
        Measure("mse", "MSE", Aspect.OVERALL, 0),
        Measure("rmse", "RMSE", Aspect.OVERALL, 0),
        Measure("mae", "MAE", Aspect.OVERALL, 0),
        Measure("net_benefit", "Net benefit", Aspect.UTILITY, most=1),
        Measure("other", "Other", Aspect.OTHER),
    )
}

# What else papers call them.
ALIASES = {
    "c_statistic": ("AUC", "AUROC", "AUC-ROC", "ROC AUC", "C-statistic", "C-index", "Area under the curve"),
    "harrell_c": ("Harrell’s C-index", "Harrell’s C-statistic"),
    "calibration_slope": ("Slope",),
    "calibration_in_the_large": ("CITL", "Calibration intercept"),
    "oe_ratio": ("O:E",),
    "sensitivity": ("Sens", "Recall"),
    "specificity": ("Spec",),
    "ppv": ("PPV", "Precision"),
    "npv": ("NPV",),
    "accuracy": ("Acc",),
    "r2": ("R-squared",),
    "brier": ("Brier",),
    "mse": ("Mean squared error", "Mean square error"),
    "rmse": ("Root mean squared error", "Root mean square error"),
    "mae": ("Mean absolute error",),
}
