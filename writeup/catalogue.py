"""Everything that can be exported. The pages, the archive and the command all come here."""

from consensus.agreed import revealed_data
from consensus.blinding import revealed_authors
from reviews.models import Review, User
from reviews.refusal import Refused
from writeup import (
    agreement,
    characteristics,
    charts,
    methods_text,
    performance,
    predictors,
    protocol,
    rating_rows,
    results_text,
    risk_of_bias,
    selection,
    summaries,
    tidy_data,
)
from writeup.export import Export, File, Format, Group, write
from writeup.material import AGREED, Material

_LISTS = [
    protocol.EXPORTS,
    predictors.EXPORTS,
    agreement.EXPORTS,
    methods_text.EXPORTS,
    results_text.EXPORTS,
    selection.EXPORTS,
    characteristics.EXPORTS,
    performance.EXPORTS,
    summaries.EXPORTS,
    risk_of_bias.EXPORTS,
    rating_rows.EXPORTS,
    charts.EXPORTS,
    [tidy_data.export()],
]
EXPORTS = {each.name: each for group in Group for exports in _LISTS for each in exports if each.group is group}
DATA = EXPORTS["data"]


def exports_of(material: Material) -> dict[str, Export]:
    return {name: each for name, each in EXPORTS.items() if not (material.snapshot and each.is_live)}


def own_file(review: Review, author: User, format: Format) -> File:
    """One reviewer's own answers, in the shape of `data`."""
    if not revealed_authors(review).filter(pk=author.pk).exists():
        raise Refused(f"{author} has no revealed answers in this review. Answers stay blind until both have submitted.")
    material = Material(review)
    material.values[AGREED.key] = revealed_data(review, author)
    return write(tidy_data.export(str(author)), material, format)
