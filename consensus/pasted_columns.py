"""What each column of a pasted table can be, and a first guess at what it is."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from consensus.definition import Beside, Form, Item, Kind, Option, Section
from consensus.estimates import as_declared, companions, is_called, option_called, part_of
from consensus.pasted_table import (
    ADJUSTED,
    ANALYSIS,
    INTERVAL,
    UNADJUSTED,
    Grid,
    is_empty,
    is_figure,
    is_lone_number,
    is_not_reported,
)

_UNIT = r"[(\[,] ?(?:[\d.]+ ?% ?CI|CI|SE|SD|%|n|\d\d ?% confidence interval)[)\]]?$|[*†‡]+$"
_PART_NAMES = {
    Beside.LOWER: rf"[(\[]?{INTERVAL}[)\]]?|lower(?: limit| bound)?(?: {INTERVAL})?|LCL|LL",
    Beside.UPPER: rf"upper(?: limit| bound)?(?: {INTERVAL})?|UCL|UL",
    Beside.SE: r"S\.?E\.?|standard error|std\.? err(?:or|\.)?",
    Beside.SD: r"S\.?D\.?|standard deviation",
    Beside.P: r"p|p[- ]?val(?:ue)?|sig\.?",
}


class Role(NamedTuple):
    """A column answers an item. With an option of it, the column holds the estimates for which that is chosen."""

    item: Item
    option: Option | None = None

    @property
    def key(self) -> str:
        return f"{self.item.key}:{self.option.code}" if self.option else self.item.key


@dataclass(frozen=True)
class Target:
    """A repeating section, with only the items that the sheet asks."""

    form: Form
    section: Section

    @cached_property
    def estimate(self) -> Item | None:
        numbers = [item for item in self.section.items if item.kind is Kind.NUMBER and not item.settled_with]
        return next((item for item in numbers if "lower" in companions(self.form, item)), None)

    @cached_property
    def across(self) -> Item | None:
        """The choice whose options head the columns of estimates: the measure, or the scale."""
        if self.estimate is None:
            return None
        first = self.section.items[0]
        return companions(self.form, self.estimate).get("name") or (first if first.kind is Kind.CHOICE else None)

    @cached_property
    def roles(self) -> dict[str, Role]:
        roles = [Role(item) for item in self.section.items]
        roles += [Role(self.across, option) for option in self.across.options] if self.across else []
        return {role.key: role for role in roles}

    def is_beside_estimate(self, role: Role) -> bool:
        return bool(self.estimate and role.item.settled_with == self.estimate.key and not role.option)

    def role_headed(self, heading: str) -> Role | None:
        plain = re.sub(r"^[Mm]ean ", "", ANALYSIS.sub("", heading).strip())
        for name in (heading, *(re.sub(_UNIT, "", each, flags=re.IGNORECASE) for each in (heading, plain)), plain):
            for item in self.section.items:
                pattern = _PART_NAMES.get(part) if (part := part_of(self.form, item)) else None
                is_part = pattern and re.fullmatch(pattern, name, re.IGNORECASE)
                if is_part or is_called(name, item, as_declared(self.form, item)):
                    return Role(item)
            if self.across and (option := option_called(self.form, self.across, name)):
                return Role(self.across, option)
        return None

    def heads_figures(self, heading: str) -> bool:
        role = self.role_headed(heading)
        return bool(role and (role.option or role.item.kind.is_number or self._part(role) is Beside.P))

    def _part(self, role: Role | None) -> Beside | None:
        return part_of(self.form, role.item) if role and not role.option else None

    def unadjusted(self, header: list[str]) -> set[int]:
        """The columns of unadjusted estimates, if the table has adjusted ones too."""
        roles = {at: role for at, role in enumerate(map(self.role_headed, header)) if role}
        estimates = {at: role for at, role in roles.items() if role.option or role.item == self.estimate}
        if self.across and self.across.key in self.section.row_key:  # Adjusted R² is a measure of its own.
            estimates = {at: role for at, role in estimates.items() if list(estimates.values()).count(role) > 1}
        crude = {at for at in estimates if UNADJUSTED.search(header[at])}
        adjusted = {at for at in estimates if ADJUSTED.search(header[at]) or re.match("a[OHR]R", header[at])}
        return estimates.keys() - adjusted if adjusted else crude if estimates.keys() - crude else set()

    def has_header(self, grid: Grid) -> bool:
        first, *rest = grid
        if not rest or any(map(is_figure, first)):
            return False
        above_figures = any(cell and is_figure(below) for cell, below in zip(first, rest[0], strict=True))
        return above_figures or any(role and not role.option for role in map(self.role_headed, first))

    def guess(self, header: list[str], body: Grid) -> list[Role | None]:
        columns = [
            [cell for line in body if not (is_empty(cell := line[at]) or is_not_reported(cell))]
            for at in range(len(header))
        ]
        is_numeric = [2 * sum(map(is_figure, cells[:20])) > len(cells[:20]) for cells in columns]
        roles = self._by_heading(header, is_numeric)
        for at in range(1, len(header)):  # One heading over both limits.
            is_pair = not header[at] and is_numeric[at] and self._part(roles[at - 1]) is Beside.LOWER
            if is_pair and self.estimate and all(map(is_lone_number, columns[at - 1][:1] + columns[at][:1])):
                upper = companions(self.form, self.estimate).get("upper")
                roles[at] = Role(upper) if upper else None
        unknown = [at for at, cells in enumerate(columns) if cells and not roles[at]]
        texts = sorted((at for at in unknown if not is_numeric[at]), key=lambda at: -len(set(columns[at])))
        first = self.section.items[0]
        if first.kind is Kind.PREDICTOR and not any(roles) and not any(is_numeric):
            is_list = [len(set(cells)) == len(cells) and not self._item_for(cells, [Role(first)]) for cells in columns]
            if all(is_list):  # One list of names, printed in several columns.
                return [Role(first) if cells else None for cells in columns]
        for at in texts:
            item = self._item_for(columns[at], roles)
            roles[at] = Role(item) if item else None
        if not any(header):
            self._by_position([at for at in unknown if is_numeric[at]], columns, roles)
        return roles

    def _by_heading(self, header: list[str], is_numeric: list[bool]) -> list[Role | None]:
        roles: list[Role | None] = []
        follows_unused = False  # An interval after a column that is left out is that column's.
        unadjusted, is_unadjusted, has_p = self.unadjusted(header), False, False
        for at, (heading, has_figures) in enumerate(zip(header, is_numeric, strict=True)):
            role = self.role_headed(heading)
            if role and self.is_beside_estimate(role):
                is_p = self._part(role) is Beside.P  # B and OR share one.
                is_left = is_unadjusted or (follows_unused and (has_p or not is_p))
                has_p |= is_p and not is_left
                roles.append(None if is_left else role)
                continue
            if not heading and at and self._part(self.role_headed(header[at - 1])) is Beside.LOWER:
                roles.append(None)
                continue
            is_unadjusted = at in unadjusted or (is_unadjusted and not role)
            role = None if is_unadjusted else role
            is_wide = role and role.option and role.item.key in self.section.row_key
            if role and any(each == role if is_wide else each.item == role.item for each in roles if each):
                role = None
            follows_unused = has_figures and not role
            roles.append(role)
        return roles

    def _item_for(self, cells: list[str], taken: list[Role | None]) -> Item | None:
        """For a column of words: the choice that they are options of, or else what names a row."""
        free = [item for item in self.section.items if item not in [role.item for role in taken if role]]
        for item in free:
            if item.options and 2 * sum(bool(option_called(self.form, item, cell)) for cell in cells[:20]) > len(
                cells[:20]
            ):
                return item
        keys = [self.form.items[key] for key in self.section.row_key]
        names = [item for item in keys if item.kind in (Kind.PREDICTOR, Kind.TEXT)]
        name = keys[0] if keys[0] in names else next(reversed(names), None)
        return name if name in free else None

    def _by_position(self, numeric: list[int], columns: Grid, roles: list[Role | None]) -> None:
        if self.estimate is None:
            for at, item in zip(numeric, [item for item in self.section.items if item.kind.is_number], strict=False):
                roles[at] = Role(item)
        elif numeric:
            roles[numeric[0]] = Role(self.estimate)
            if numeric[1:] and all(re.fullmatch(r"[(\[].+|.*\d ?(?:[-–]|to).+", cell) for cell in columns[numeric[1]]):
                roles[numeric[1]] = Role(companions(self.form, self.estimate)["lower"])
