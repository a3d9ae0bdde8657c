"""The check before a download, for one export or for the whole write-up."""

from exports.table import Table
from writeup.export import Export, Group
from writeup.gaps import Gap, answer_gaps, empty_cells, screening_gaps
from writeup.material import AGREED, Material
from writeup.selection import FLOW


def check_all(material: Material) -> list[Gap]:
    return [*screening_gaps(material[FLOW]), *answer_gaps(material[AGREED], list(material[AGREED].forms))]


def check(export: Export, material: Material, tables: list[Table]) -> list[Gap]:
    gaps = list(screening_gaps(material[FLOW])) if export.group in (Group.SELECTION, Group.METHODS) else []
    if export.forms or export.shows_any_form:
        data = material[AGREED]
        gaps += answer_gaps(data, export.forms_among(data.forms), unanswered=export.shows_every_item)
    return gaps + [gap for table in tables if not export.is_sparse for gap in empty_cells(table, export.optional)]
