"""Shares a printed estimate among the item that it was typed into and the items beside it."""

import re
from typing import NamedTuple

from consensus.definition import Beside, Form, Item, Kind, Option
from consensus.instrument import INSTRUMENTS
from consensus.parsing import Ambiguous, Unreadable, parse, read_number
from consensus.printed import Percent, Printed, read_estimate
from consensus.values import BLANK, Cells
from studies.names import fold

USUAL_LEVEL = "95"  # Stored as no answer, so that two reviewers agree whether or not they typed it.
_WORDS = {"lower": "an interval", "se": "an SE", "sd": "an SD", "p": "a P value", "level": "a confidence level"}
_COUNTED = r"(?:[nN] ?= ?)?\d+(?:[, ]\d{3})*(?: ?(?:/|of) ?\d+(?:[, ]\d{3})*)?"
_SHARE = r"((?:100|\d\d?)(?:[.,·]\d+)?)"
_YEARS = re.compile(r"(?<=[\d)\]]) ?(?:years?(?: old| of age)?|yrs?\.?|y)(?![a-z])", re.IGNORECASE)


class Filling(NamedTuple):
    texts: dict[str, str]  # By item key, as stored.
    remark: str = ""


def as_declared(form: Form, item: Item) -> Item:
    """The instrument's own item of this permanent key. It says how figures are read in every version of the form."""
    instrument = INSTRUMENTS.get(form.key)
    return instrument.form.items.get(item.key, item) if instrument else item


def part_of(form: Form, item: Item) -> Beside | None:
    return (item.part or as_declared(form, item).part) if item.settled_with else None


def companions(form: Form, item: Item) -> dict[str, Item]:
    """The items that hold the parts of this item's estimate, by the names that `Printed` gives them."""
    estimate, *others = form.groups[item.key]
    return {"value": estimate} | {part.value: each for each in others if (part := part_of(form, each))}


def name_key(text: str) -> str:
    return re.sub(r"[\W_]", "", fold(text).replace("²", "2"))


def is_called(name: str, *versions: Item | Option | None) -> bool:
    names = [each for version in versions if version for each in (version.label, *version.aliases)]
    return bool(key := name_key(name)) and key in map(name_key, names)


def option_called(form: Form, item: Item, name: str) -> Option | None:
    declared = as_declared(form, item)
    return next((each for each in item.options if is_called(name, each, declared.option(each.code))), None)


def _percent(form: Form, item: Item, cells: Cells) -> Percent:
    if "%" in item.label:
        return Percent.KEEP
    estimate = form.groups[item.key][0]
    described: list[Item | Option | None] = [estimate, as_declared(form, estimate)]
    if estimate.when:
        choice, code = form.items[estimate.when.item], cells.get(estimate.when.item, BLANK).text
        described += [choice.option(code), as_declared(form, choice).option(code)]
    if any(each and each.is_proportion for each in described):
        return Percent.AS_PROPORTION
    return Percent.KEEP if "%" in estimate.label else Percent.ASK


def _homeless(printed: Printed, places: dict[str, Item]) -> list[str]:
    return [part for part in _WORDS if getattr(printed, part) and part not in places]


def _share_beside_count(typed: str) -> str:
    """The percentage in "262 (54.1%)" or "54.1% (262/484)". Without its sign, it is only offered."""
    text = " ".join(typed.split())
    for pattern in (rf"{_COUNTED} ?[(\[]{_SHARE}(?: ?%[)\]]|[)\]] ?%)", rf"{_SHARE} ?% ?[(\[]{_COUNTED}[)\]]"):
        if found := re.fullmatch(pattern, text):
            return found[1]
    if found := re.fullmatch(rf"{_COUNTED} ?[(\[]{_SHARE}[)\]]", text):
        first = re.findall(r"^(?:100|\d\d?)(?= ?[(\[])", text)
        raise Ambiguous(f"“{text}” does not say which figure is the percentage.", [read_number(found[1]), *first])
    return ""


def fill(form: Form, item: Item, typed: str, cells: Cells) -> Filling:
    """What typing this into an item answers. `cells` is the rest of its row. Raises `Unreadable`."""
    try:
        return Filling({item.key: parse(item, typed)})
    except Unreadable as error:
        if item.kind is not Kind.NUMBER or isinstance(error, Ambiguous):
            raise
    if "%" in item.label and (share := _share_beside_count(typed)):
        return Filling({item.key: parse(item, share)}, f"The percentage was taken from “{typed.strip()}”.")
    if any(re.search(r"\byears\b", f"{each.label} {each.help}", re.IGNORECASE) for each in form.groups[item.key]):
        typed = _YEARS.sub("", typed)
    part = part_of(form, item)
    is_shared = not item.settled_with or part in (Beside.LOWER, Beside.UPPER)
    places = companions(form, item) if is_shared else {"value": item}
    try:
        printed = read_estimate(typed, _percent(form, item, cells))
    except Ambiguous as doubt:
        fitting = [each for each in doubt.readings if not _homeless(read_estimate(each), places)]
        raise Ambiguous(doubt.cause, fitting or doubt.readings) from None
    if printed.level == USUAL_LEVEL:
        printed, texts = printed._replace(level=""), {places["level"].key: ""} if "level" in places else {}
    else:
        texts = {}
    if homeless := _homeless(printed, places):
        rest = str(printed._replace(**dict.fromkeys(homeless, "")))  # type: ignore[arg-type]
        cause = f"“{typed.strip()}” has {_WORDS[homeless[0]]}, which has no place here."
        raise Ambiguous(cause, [rest]) if rest else Unreadable(cause)
    if not printed.lower:  # A lone figure belongs where it was typed.
        places["value"] = item
    scale = places.pop("name", None)
    texts |= {each.key: parse(each, text) for name, each in places.items() if (text := getattr(printed, name))}
    if scale and (option := option_called(form, scale, printed.name)):
        texts[scale.key] = option.code
    return Filling(texts, f"Percentages were made proportions: {printed}." if printed.was_scaled else "")
