"""What differs between two readings of a review's agreed data."""

from collections import Counter
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from consensus.agreed_types import AgreedEvaluation, AgreedPart, AgreedReview, AgreedStudy
from consensus.definition import Form, Section
from consensus.equality import row_identity
from consensus.listing import row_label
from consensus.values import BLANK, Cells, display, rows_of


class Change(NamedTuple):
    study: str
    where: str
    what: str
    before: str = ""
    after: str = ""


def changes_between(old: AgreedReview, new: AgreedReview) -> Iterator[Change]:
    for key, form in (old.forms | new.forms).items():
        if (key in old.forms) != (key in new.forms):
            yield Change("", "", f"{form.title} is {'now' if key in new.forms else 'no longer'} in use")
    earlier = {each.id: each for each in old.studies}
    for study in new.studies:
        if study.id in earlier:
            yield from _study(old, new, earlier.pop(study.id), study)
        else:
            yield Change(study.label, "", "The study was added")
    yield from (Change(each.label, "", "The study is no longer included") for each in earlier.values())


def _name(evaluation: AgreedEvaluation) -> str:
    return f"{evaluation.model}: {evaluation.kind}" + (f" ({evaluation.cohort})" if evaluation.cohort else "")


def _study(old: AgreedReview, new: AgreedReview, was: AgreedStudy, now: AgreedStudy) -> Iterator[Change]:
    plain = {"Label": (was.label, now.label), "Reports": ("\n".join(was.reports), "\n".join(now.reports))}
    yield from (Change(now.label, "", what, *texts) for what, texts in plain.items() if texts[0] != texts[1])
    earlier, holders = {each.id: each for each in was.evaluations}, [("", was.forms, now.forms)]
    for each in now.evaluations:
        if (before := earlier.pop(each.id, None)) is None:
            yield Change(now.label, _name(each), "The evaluation was added")
            continue
        if _name(before) != _name(each):
            yield Change(now.label, "", "Evaluation", _name(before), _name(each))
        holders.append((_name(each), before.forms, each.forms))
    yield from (Change(now.label, _name(each), "The evaluation was removed") for each in earlier.values())
    for where, then, since in holders:
        for key, form in new.forms.items():
            if key in then:
                found = _answers(old.forms[key], form, then[key], since.get(key, AgreedPart()))
                yield from (Change(now.label, where, *each) for each in found)
            elif key in since and (where or not form.kinds):
                yield Change(now.label, where, f"{form.title} was agreed")


def _answers(old: Form, new: Form, was: AgreedPart, now: AgreedPart) -> Iterator[tuple[str, str, str]]:
    if was.values == now.values:
        return
    for section in (old.section | new.section).values():
        before, after = (_rows(form, section.key, part) for form, part in ((old, was), (new, now)))
        for identity in before | after:
            then, since = before.get(identity, {}), after.get(identity, {})
            place = " · ".join(filter(None, [section.title, row_label(new if since else old, section, since or then)]))
            if section.repeats and not (then and since):
                yield f"{place}: the {section.row_name} was {'added' if since else 'removed'}", "", ""
                continue
            for item in section.items:
                texts = display(item, then.get(item.key, BLANK)), display(item, since.get(item.key, BLANK))
                if texts[0] != texts[1]:
                    yield f"{place}: {item.title}", *texts


def _rows(form: Form, key: str, part: AgreedPart) -> dict[Hashable, Cells]:
    """By what each is about, since a round that starts again gives its rows other slots."""
    section: Section | None = form.section.get(key)
    seen: Counter[Hashable] = Counter()
    rows: dict[Hashable, Cells] = {}
    for cells in rows_of(part.values, key).values():
        identity = row_identity(form, section, cells) if section else ()
        seen[identity] += 1
        rows[identity, seen[identity]] = cells
    return rows
