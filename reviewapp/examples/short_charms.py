"""CHARMS, cut down to what a newcomer can fill in within a few minutes."""

from msgspec.structs import replace

from consensus.definition import Form, Section
from extraction.charms import CHARMS

_PAGES = (
    ("country",),
    ("data_source", "inclusion", "outcome_name", "outcome_type", "horizon"),
    # The computed EPP is shown under its override.
    ("candidate_parameters", "epp_override", "epp_reason", "sample_role", "sample_participants", "sample_events",
     "missing_handling"),
    ("method", "selection_before", "internal_validation", "predictor", "predictor_status"),
    ("calibration_reported", "measure", "measure_name", "measure_stage", "measure_value", "measure_lower",
     "measure_upper"),
)  # fmt: skip


def _page(keys: tuple[str, ...]) -> list[Section]:
    return [
        replace(
            section,
            items=tuple(item for item in section.items if item.key in keys),
            row_key=tuple(key for key in section.row_key if key in keys),
            joined=position > 0,
        )
        for position, section in enumerate(section for section in CHARMS.sections if section.touches(keys))
    ]


SHORT_CHARMS = Form(CHARMS.key, CHARMS.title, tuple(section for keys in _PAGES for section in _page(keys)))
