"""What every output says about itself: how the work was done, what is left out, and where the data came from."""

from collections import defaultdict
from collections.abc import Iterator

from consensus.agreed_types import AgreedReview
from consensus.values import Source
from exports.table import Note


def provenance(data: AgreedReview, forms: list[str], *, own: bool = False) -> Iterator[Note]:
    """`own` is for one reviewer's own answers, which are left out until they are revealed."""
    for key in filter(data.forms.__contains__, forms):
        title = data.forms[key].title
        if names := data.left_out(key):
            reason = f"this reviewer has no revealed {title} answers" if own else f"{title} is not agreed yet"
            yield Note(f"Left out, because {reason}: {'; '.join(names)}.")
        if how := _how(data, key):
            yield Note(f"How {title} was completed. {how}")
        if told := "; ".join(_from_the_authors(data, key)):
            yield Note(f"{title} answers that came from the authors: {told}.")
    if data.source:
        yield Note(f"Source: {data.source}")


def _from_the_authors(data: AgreedReview, key: str) -> Iterator[str]:
    """Each study with its items, for the figures and counts that have no cell to mark."""
    items = data.forms[key].items
    for study in data.studies:
        parts = [forms[key] for forms in (study.forms, *(each.forms for each in study.evaluations)) if key in forms]
        labels = {
            items[item].title: None
            for part in parts
            for cells in part.values.values()
            for item, value in cells.items()
            if value.source is Source.AUTHORS and value.answered and item in items
        }
        if labels:
            yield f"{study.label} ({', '.join(labels)})"


def _how(data: AgreedReview, form: str) -> str:
    """Names the studies done in each way, except for the commonest way, which is counted."""
    labels = defaultdict(list)
    for study in data.studies:
        if how := study.how.get(form):
            labels[how.rstrip(".")].append(study.label)
    if not labels:
        return ""
    *rarer, (commonest, studies) = sorted(labels.items(), key=lambda way: len(way[1]))
    counted = f"{'the other' if rarer else 'all'} {len(studies)} studies" if len(studies) > 1 else studies[0]
    if len(studies) == 2 and not rarer:
        counted = "both studies"
    return " ".join([*(f"{how} ({'; '.join(names)})." for how, names in rarer), f"{commonest} ({counted})."])
