"""Everything that can be exported. The pages, the archive and the command all come here."""

from consensus.agreed import revealed_data
from consensus.blinding import revealed_authors
from consensus.instrument import INSTRUMENTS
from consensus.versions import instruments_of
from reviews.models import Review, User
from reviews.refusal import Refused
from writeup import (
    accuracy_tables,
    agreement,
    author_contact,
    characteristics,
    charts,
    evidence_tables,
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
from writeup.analyses import analysis_exports
from writeup.export import Export, File, Format, Group, write
from writeup.material import AGREED, Material

_LISTS = [
    protocol.EXPORTS,
    evidence_tables.EXPORTS,
    predictors.EXPORTS,
    accuracy_tables.EXPORTS,
    agreement.EXPORTS,
    author_contact.EXPORTS,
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
    """Those of the forms that the review uses, or used when the snapshot was taken."""
    in_use = material[AGREED].forms if material.snapshot else instruments_of(material.review)
    found = sorted([*EXPORTS.values(), *analysis_exports(material)], key=lambda each: list(Group).index(each.group))
    return {each.name: each for each in found if each.suits(in_use) and not (material.snapshot and each.is_live)}


def check_suits(export: Export, material: Material) -> None:
    if export.forms and export.name not in exports_of(material):
        title = INSTRUMENTS[export.forms[0]].form.title
        if material.snapshot:
            raise Refused(
                f"{export.name} needs the form {title}, which the snapshot “{material.snapshot}” does not have."
            )
        raise Refused(
            f"{export.name} needs the form {title}, which this review does not use. A lead can choose it under Studies."
        )


def own_file(review: Review, author: User, format: Format) -> File:
    """One reviewer's own answers, in the shape of `data`."""
    if not revealed_authors(review).filter(pk=author.pk).exists():
        raise Refused(f"{author} has no revealed answers in this review. Answers stay blind until both have submitted.")
    material = Material(review)
    material.values[AGREED.key] = revealed_data(review, author)
    return write(tidy_data.export(str(author)), material, format)
