"""What a reviewer is told while appraising: suggestions, derived ratings, and the reasons that are still owed."""

from collections.abc import Iterator

from consensus.definition import Item, Section
from consensus.instrument import Problem, Remark
from consensus.values import BLANK, Part, RowId, plain
from probast.appraisal import Answers, Appraisal
from probast.definition import OVERALL, Rating, rationale_of
from probast.probast_ai import NO_PERFORMANCE, PERFORMANCE
from probast.ratings import rating_of
from probast.signals import POINTS_TO, cited, meaning_of
from studies.kinds import EvaluationKind


def derive(appraisal: Appraisal, part: Part, kind: EvaluationKind | None) -> Iterator[Remark]:
    if kind is None:
        return
    cells, tool = plain(part), appraisal.tool
    for domain, item, suggested in _suggestions(appraisal, kind, cells):
        text = f"The answers suggest {suggested.label}: {_evidence(appraisal, domain, suggested, kind, cells)}."
        yield Remark(RowId(domain.key), item.key, text, suggested.value)
    # These point to no option: choosing one would be an override.
    for aspect, item in appraisal.overrides.items():
        if not appraisal.is_asked(item, kind, cells):
            continue
        found = appraisal.overall(aspect, kind, cells)
        if found is None:
            yield Remark(RowId(OVERALL.key), item.key, "Not applicable to this evaluation.")
            continue
        text = f"From the domains: {found.derived.label}." if found.derived else "Derived once the domains are judged."
        yield Remark(RowId(OVERALL.key), item.key, text)
        if tool.if_all_low and (aspect, found.derived, kind) == (tool.bias, Rating.LOW, EvaluationKind.DEVELOPMENT):
            yield Remark(RowId(OVERALL.key), item.key, tool.if_all_low)


def check(appraisal: Appraisal, part: Part, kind: EvaluationKind | None) -> Iterator[Problem]:
    if kind is None:
        return
    cells = plain(part)
    subjects = {item.key: aspect.subject for aspect, items in appraisal.rated.items() for item in items}
    for domain, item, suggested in _suggestions(appraisal, kind, cells):
        if (judged := rating_of(item.key, cells)) and judged is not suggested:
            message = f"The answers suggest {suggested.label}. Say why the {subjects[item.key]} is {judged.label}."
            yield from _unexplained(appraisal, domain.key, item, message, kind, cells)
    for item in appraisal.overrides.values():
        if rating_of(item.key, cells):
            message = "Give a reason for the override, or clear it to use the derived rating."
            yield from _unexplained(appraisal, OVERALL.key, item, message, kind, cells)
    if message := _contradiction(set(cells.get(PERFORMANCE.key, BLANK).codes), kind):
        yield Problem(RowId(appraisal.form.section_of[PERFORMANCE.key].key), PERFORMANCE.key, message, excusable=False)


def _suggestions(appraisal: Appraisal, kind: EvaluationKind, cells: Answers) -> Iterator[tuple[Section, Item, Rating]]:
    for item in appraisal.informed:
        domain = appraisal.form.section_of[item.key]
        if appraisal.is_asked(item, kind, cells) and (suggested := appraisal.suggestion(domain, kind, cells)):
            yield domain, item, suggested


def _evidence(appraisal: Appraisal, domain: Section, suggested: Rating, kind: EvaluationKind, cells: Answers) -> str:
    behind = [item for item, rating in appraisal.signals(domain, kind, cells) if rating is suggested]
    labels = {each.label for item in behind for each in item.options if POINTS_TO.get(meaning_of(each)) is suggested}
    labels |= {cells[item.key].state.label for item in behind if not cells[item.key].given}
    answers = " or ".join(sorted(labels, key=lambda label: (len(label), label)))
    if suggested is Rating.LOW:
        has_others = any(item.key in cells and item not in behind for item in appraisal.questions[domain.key])
        return f"every answer{' that applies' if has_others else ''} is {answers}"
    return f"{answers} for {', '.join(cited(item, domain) for item in behind)}"


def _unexplained(
    appraisal: Appraisal, section: str, judgement: Item, message: str, kind: EvaluationKind, cells: Answers
) -> Iterator[Problem]:
    """No reason is owed where the team's form has no place for one."""
    key = rationale_of(judgement.key)
    if key in appraisal.form.keys_for[kind] and not cells.get(key, BLANK).text.strip():
        yield Problem(RowId(section), key, message, excusable=False)


def _contradiction(stages: set[str], kind: EvaluationKind) -> str:
    if kind is EvaluationKind.VALIDATION and stages - {"external"}:
        return "A validation reports external performance. Choose External alone, or correct the study's outline."
    return "Choose None alone, or leave it out." if NO_PERFORMANCE in stages and len(stages) > 1 else ""
