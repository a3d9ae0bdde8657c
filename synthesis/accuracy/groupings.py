"""Ways to split a cut-off's samples: by any extracted item or rating."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import median_low
from typing import NamedTuple

from msgspec.structs import replace

from consensus.agreed_types import AgreedPart, AgreedReview
from consensus.definition import Form
from extraction.accuracy import ACCURACY
from probast.quadas2 import QUADAS2
from studies.codebook import Codebook
from studies.kinds import OF_MODELS
from studies.names import fold, in_order, tidy
from synthesis.accuracy.rows import FORMS, Entry
from synthesis.moderators import Lookups, Moderator, moderators_in
from synthesis.rows import Candidate, Evaluated

_NO_PREDICTORS = Codebook([], [], [])


class Split(NamedTuple):
    groups: dict[str, list[Entry]]
    unknown: list[Entry]


def moderators_of_tests(forms: Mapping[str, Form]) -> dict[str, Moderator]:
    # `moderators_in` offers the items of those forms that are asked of models.
    asked = {key: replace(form, kinds=(*form.kinds, *OF_MODELS)) for key, form in forms.items() if key in FORMS}
    found = moderators_in(asked, _NO_PREDICTORS)
    risk = found["risk"]._replace(label="Risk of bias in the worst domain", group="Risk of bias")
    items = [_named(each, forms) for key, each in found.items() if key.startswith("item:")]
    return {each.key: each for each in [*[risk] * (QUADAS2.key in forms), *items]}


def _named(moderator: Moderator, forms: Mapping[str, Form]) -> Moderator:
    """An extracted item is clear without its section's title, which a domain's rating needs."""
    if not moderator.key.startswith(f"item:{ACCURACY.key}:"):
        return moderator
    section = forms[ACCURACY.key].section_of[moderator.items[0]]
    return moderator._replace(label=moderator.label.replace(f", {section.title}", ""), group=section.title)


def split(entries: Sequence[Entry], moderator: Moderator, data: AgreedReview) -> Split:
    """A number is split at its median, since the model takes no covariate."""
    lookups = Lookups(data, _NO_PREDICTORS)
    readings = {each: moderator.read(lookups, _as_candidate(each)) for each in entries}
    middle = median_low([each for each in readings.values() if isinstance(each, float)] or [0])
    names: dict[Entry, str] = {}
    for entry, reading in readings.items():
        if isinstance(reading, float):
            names[entry] = f"{middle:,.12g} or less" if reading <= middle else f"Above {middle:,.12g}"
        elif reading:
            names[entry] = reading
    return Split(grouped(names), [each for each in entries if each not in names])


def grouped(names: Mapping[Entry, str]) -> dict[str, list[Entry]]:
    """Case and spacing do not count. Each group has the first spelling that was met."""
    groups: defaultdict[str, list[Entry]] = defaultdict(list)
    for entry, name in names.items():
        groups[fold(name)].append(entry)
    return {tidy(names[groups[key][0]]): groups[key] for key in sorted(groups, key=in_order)}


def _as_candidate(entry: Entry) -> Candidate:
    return Candidate(Evaluated(entry.sample.study, entry.sample.evaluation, AgreedPart(), ""), [], "", "", None)
