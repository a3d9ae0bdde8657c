"""Concord's own `data` export, back into a parcel. It needs no mapping."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import msgspec
from msgspec.structs import replace

from consensus.definition import Form, Item, Kind, Section
from consensus.instrument import INSTRUMENTS
from consensus.parsing import Unreadable as UnreadableAnswer
from consensus.parsing import parse
from consensus.passages import on_pages
from consensus.values import BLANK, Part, RowId, Source, State, Value, given
from intake.own_tables import LONG, Rows, own_tables
from intake.parcel import Parcel, ParcelEvaluation, ParcelStudy
from references.readers.reading import Unreadable
from studies.kinds import EvaluationKind
from studies.names import fold
from writeup.long_data import STATES
from writeup.tidy_data import LIKE_A_STATE, NOT_ASKED, OWN_ANSWERS
from writeup.variables import readable, variables

_STATES = {label: state for state, label in STATES.items()}
_SAID_STATES = {state.label: state for state in State if state.label}
_SOURCES = {source.label: source for source in Source}
_OUTDATED = "Outdated"  # The flag. No answers have it as their basis, so it also serves as one.
Line = Mapping[str, str]


def read_own_data(name: str, content: bytes, forms: Mapping[str, Form]) -> Parcel | None:
    """None if the file is some other spreadsheet. `forms` are the review's, for a file that does not describe its own.

    Raises `Unreadable`.
    """
    tables = own_tables(name, content)
    if tables is None:
        return None
    try:
        described = list(_definitions(tables.get("definitions", [])))
        known = {key: each.form for key, each in INSTRUMENTS.items()} | dict(forms)
        reader = _Reader(Parcel(name=name, is_exact=True, definitions=described), known | {f.key: f for f in described})
        if LONG in tables:
            reader.read_long(tables[LONG])
        else:
            reader.read_sheets(tables)
    except KeyError as error:
        raise Unreadable(f"{name} is an export from Concord, but “{error.args[0]}” is missing from it.") from error
    return reader.finish()


def _definitions(rows: Rows) -> Iterator[Form]:
    try:
        for top in (row for row in rows if not row["section"]):
            sections = []
            for row in (row for row in rows if row["form"] == top["form"] and row["section"] and not row["item"]):
                own = (each for each in rows if (each["form"], each["section"]) == (row["form"], row["section"]))
                items = tuple(msgspec.json.decode(each["json"], type=Item) for each in own if each["item"])
                sections.append(replace(msgspec.json.decode(row["json"], type=Section), items=items))
            yield _whole(replace(msgspec.json.decode(top["json"], type=Form), sections=tuple(sections)))
    except msgspec.DecodeError as error:
        raise Unreadable(f"The sheet “definitions” has been changed ({error}). Restore it, or delete it.") from error


def _whole(form: Form) -> Form:
    needed = {key for section in form.sections for key in section.row_key}
    for item in form.items.values():
        needed |= {*item.rests_on, item.settled_with or item.key, item.when.item if item.when else item.key}
    if lost := needed - form.items.keys():
        raise Unreadable(f"The sheet “definitions” has lost the item “{min(lost)}”. Restore the sheet, or delete it.")
    return form


def _original(text: str) -> str:
    """Without the quotation marks that keep pandas from dropping it."""
    return text[1:-1] if text.startswith("“") and readable(text[1:-1]) == text else text


def _codes(item: Item, text: str) -> str:
    """A label can itself hold a semicolon, so the longest that fits is taken first."""
    labels = {fold(name): each.code for each in item.options for name in (each.code, each.label)}
    pieces, codes = text.split(";"), []
    while pieces:
        end = next((end for end in range(len(pieces), 0, -1) if fold(";".join(pieces[:end])) in labels), 0)
        if not end:
            raise UnreadableAnswer(f"“{text}” is not one of the choices.")
        codes.append(labels[fold(";".join(pieces[:end]))])
        del pieces[:end]
    return " ".join(codes)


def _given(item: Item, text: str) -> Value:
    if item.kind in (Kind.CHOICE, Kind.CHOICES):
        return given(_codes(item, text))
    return given(parse(item, text) if item.kind.is_number else text)


@dataclass
class _Reader:
    parcel: Parcel
    forms: dict[str, Form]
    studies: dict[str, ParcelStudy] = field(default_factory=dict)  # By the ids in the file.
    evaluations: dict[str, ParcelEvaluation] = field(default_factory=dict)
    items: dict[str, dict[str, Item | None]] = field(default_factory=dict)  # By form and variable. None if computed.
    unknown: set[str] = field(default_factory=set)

    def read_long(self, lines: Rows) -> None:
        for line in lines:
            self._part(line, line["form"])
            if item := self._item(line["form"], line["variable"]):
                state = _STATES.get(line["state"], State.GIVEN)
                self._answer(line, line["form"], item, state, line["text"] or line["number"])
                self._annotate(line, line["form"], item)

    def read_sheets(self, tables: Mapping[str, Rows]) -> None:
        columns: dict[tuple[str, str], list[Line]] = {}
        for entry in tables["codebook"]:
            if entry["item"] and entry["type"] != "state":
                columns.setdefault((entry["sheet"], entry["form"]), []).append(entry)
        for line in (*tables["studies"], *tables.get("evaluations", [])):
            self._holder(line)
            for key in self.forms:
                if line.get(f"{key}_included") == "Yes":
                    self._part(line, key)
        for (sheet, key), entries in columns.items():
            for name, item_key in ((entry["column"], entry["item"]) for entry in entries):
                if item := self._item(key, name if name.endswith("_override") else item_key):
                    for line in tables[sheet]:
                        self._cell(line, key, item, line.get(name, ""), line.get(f"{name}_state", ""))
        for line in tables["notes"]:
            for key in [line["form"]] if "form" in line else list(self._holder(line).forms):
                if item := self._variables(key).get(line["variable"]):
                    self._annotate(line, key, item)
        self.read_long(tables.get("retired", []))
        for line in tables.get("about", []):
            if line["text"].startswith(OWN_ANSWERS):
                self.parcel.warnings.append(f"The file says of itself: {line['text']}")

    def finish(self) -> Parcel:
        self.parcel.studies = list(self.studies.values())
        if self.unknown:
            self.parcel.warnings.append(
                f"The review's forms have no item {', '.join(sorted(self.unknown))}, so those answers are left out. "
                "The Excel and zip exports bring a team's own items with them."
            )
        return self.parcel

    def _variables(self, key: str) -> dict[str, Item | None]:
        if key not in self.forms:
            raise Unreadable(f"The file answers a form called “{key}”, which this version of Concord does not have.")
        if key not in self.items:
            found = [each for section in variables(self.forms[key]).values() for each in section]
            self.items[key] = {each.name: None if each.compute else each.item for each in found}
        return self.items[key]

    def _item(self, key: str, variable: str) -> Item | None:
        if variable not in self._variables(key):
            self.unknown.add(variable)
        return self._variables(key).get(variable)

    def _holder(self, line: Line) -> ParcelStudy | ParcelEvaluation:
        """The first line to name a study or an evaluation describes it. One that was added by hand may have no ids."""
        study_id = line["study_id"] or line["study"]
        if study_id not in self.studies:
            self.studies[study_id] = ParcelStudy(label=_original(line["study"]))
        study = self.studies[study_id]
        study.citations = study.citations or _original(line.get("reports", "")).splitlines()
        if not (line.get("evaluation_id") or line.get("evaluation_type")):
            return study
        key = f"{study_id}:{line['evaluation_id'] or line['model'] + line['evaluation_type']}"
        if key not in self.evaluations:
            kind = next((each for each in EvaluationKind if fold(each.label) == fold(line["evaluation_type"])), None)
            if kind is None:
                raise Unreadable(f"{study.label}: “{line['evaluation_type']}” is not a type of evaluation.")
            self.evaluations[key] = ParcelEvaluation(
                kind=kind,
                model=_original(line["model"]),
                cohort=_original(line.get("validation_cohort", "")),
                outside_source=_original(line.get("model_source", "")),
                model_key=line.get("model_id", ""),
            )
            study.evaluations.append(self.evaluations[key])
        return self.evaluations[key]

    def _part(self, line: Line, key: str) -> Part:
        return self._holder(line).forms.setdefault(key, {})

    def _row(self, line: Line, key: str, item: Item) -> RowId:
        section = self.forms[key].section_of[item.key]
        return RowId(section.key, (line["row_id"] or f"added {id(line)}") if section.repeats else "")

    def _cell(self, line: Line, key: str, item: Item, text: str, state: str) -> None:
        """Outside a number's columns a state stands in place of the answer, unless a choice has the same words."""
        said = text or state
        if not said:
            return
        holder = self._holder(line)
        kind = holder.kind if isinstance(holder, ParcelEvaluation) else None
        if said == NOT_ASKED and item.key not in self.forms[key].keys_for[kind]:
            return
        if not item.options and said[0] + said[-1] == "“”" and LIKE_A_STATE.fullmatch(said):
            self._answer(line, key, item, State.GIVEN, said[1:-1])
            return
        is_choice = any(each.label == said for each in item.options)
        self._answer(line, key, item, State.GIVEN if is_choice else _SAID_STATES.get(said, State.GIVEN), said)

    def _answer(self, line: Line, key: str, item: Item, state: State, text: str) -> None:
        if state is State.BLANK or (state is State.GIVEN and not text):
            return
        try:
            value = _given(item, _original(text)) if state is State.GIVEN else Value(state)
        except UnreadableAnswer as error:
            self.parcel.warnings.append(f"{line['study']}, {item.title}: {error} It is kept as a note.")
            value = replace(BLANK, note=text)
        self._part(line, key).setdefault(self._row(line, key, item), {})[item.key] = value

    def _annotate(self, line: Line, key: str, item: Item) -> None:
        part, row = self._part(line, key), self._row(line, key, item)
        value = part.get(row, {}).get(item.key, BLANK)
        value = replace(
            value,
            note="\n".join(filter(None, [value.note, _original(line.get("note", ""))])),
            quote=_original(line.get("quotation", "")),
            passages=on_pages(map(int, re.findall(r"\b[1-9][0-9]{0,4}\b", line.get("page", "")))),
            source=_SOURCES.get(line.get("source", ""), Source.REPORTED),
            basis=_OUTDATED if _OUTDATED in line.get("flags", "") else "",
        )
        if value != BLANK:
            part.setdefault(row, {})[item.key] = value
