"""CHARMS, cut down to what a newcomer can fill in within a few minutes."""

from msgspec.structs import replace

from consensus.definition import Form, Section
from extraction.charms import CHARMS

_PAGES = (
    ("country", "setting"),
    ("data_source", "inclusion", "outcome_name", "outcome_type", "horizon"),
    # The computed EPP is shown under its override.
    ("candidate_parameters", "epp_override", "epp_reason", "sample_role", "sample_cohort", "sample_participants",
     "sample_events", "missing_handling"),
    ("method", "selection_before", "internal_validation", "intercept", "predictor", "predictor_status",
     "predictor_partner", "predictor_level", "predictor_reference", "predictor_unit", "predictor_centre",
     "predictor_divisor", "effect", "effect_scale"),
    ("calibration_reported", "measure", "measure_name", "measure_stage", "measure_value", "measure_lower",
     "measure_upper", "measure_se"),
)  # fmt: skip
# Meta-analysis and the calculator read these, and the exercise can do without them.
_OPTIONAL = ("setting", "intercept", "effect")


def _page(keys: tuple[str, ...]) -> list[Section]:
    return [
        replace(
            section,
            items=tuple(
                replace(item, optional=item.optional or item.key in _OPTIONAL)
                for item in section.items
                if item.key in keys
            ),
            row_key=tuple(key for key in section.row_key if key in keys),
            joined=position > 0,
        )
        for position, section in enumerate(section for section in CHARMS.sections if section.touches(keys))
    ]


SHORT_CHARMS = Form(CHARMS.key, CHARMS.title, tuple(section for keys in _PAGES for section in _page(keys)))
