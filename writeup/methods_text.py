"""A draft of the methods section, from what really happened."""

from collections import Counter
from collections.abc import Collection, Iterator
from datetime import date

from consensus.agreement_statistics import Agreement
from consensus.tallies import FormTally, Way
from exports.prose import Prose
from extraction.accuracy import ACCURACY
from extraction.charms import CHARMS
from extraction.findings import FINDINGS
from probast.definition import PROBAST
from references.models.searches import Arm
from screening.flow import Box, Flow
from screening.rules import Stage
from writeup.agreement import STAGES, TALLIES, StageTally, every_item, interval, scales
from writeup.analyses import methods_passages
from writeup.author_contact import contacts, sentences
from writeup.conduct import CONDUCT, Completed, Conduct, Manner, Screened, Searched, Work
from writeup.export import TEXTS, Export, Group
from writeup.material import Material
from writeup.phrasing import are, counted, listed, paragraph, passages, percent, rounded, studies, were
from writeup.selection import FLOW

_APPRAISING = ("assessed risk of bias and applicability in", "assessments")
# For each form: its heading, what reviewers did, and what that gave.
_TASKS = {
    CHARMS.key: ("Data extraction", "extracted data from", "data"),
    ACCURACY.key: ("Extraction of test accuracy data", "extracted data from", "data"),
    FINDINGS.key: ("Extraction of predictor findings", "extracted findings from", "data"),
    PROBAST.key: ("Assessment of risk of bias", *_APPRAISING),
    "probast_ai": ("Assessment with PROBAST+AI", "assessed quality, risk of bias and applicability in", "assessments"),
    "quadas2": ("Assessment with QUADAS-2", *_APPRAISING),
}
_OWN_FORMS = (ACCURACY.key, FINDINGS.key)  # Based on no published instrument.


def _day(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def _searched(searches: list[Searched]) -> str:
    dates = {tuple(each.dates) for each in searches}
    if len(dates) == 1:
        when = listed(map(_day, dates.pop()))
        return listed(each.name for each in searches) + (f" on {when}" if when else "")
    return listed(f"{each.name} ({listed(map(_day, each.dates))})" if each.dates else each.name for each in searches)


def _searches(conduct: Conduct, flow: Flow) -> Iterator[str]:
    """Where the counts were typed, an undated file only holds the records that came through, and is no search."""
    searches = [each for each in conduct.searches if each.dates or Box.IDENTIFIED not in flow.typed]
    if main := [each for each in searches if each.kind != Arm.OTHER]:
        yield f"We searched {_searched(main)}."
    if other := [each for each in searches if each.kind == Arm.OTHER]:
        yield f"We {'also ' if main else ''}identified records by other methods: {_searched(other)}."
    if Box.IDENTIFIED in flow.typed:
        names = "; ".join(source.name for arm in flow.arms for source in arm.sources)
        yield f"The numbers of records found were entered by hand, for these sources: {names}."


def _who(people: Collection[str], needed: int) -> str:
    number, names = "one" if needed == 1 else "two", listed(sorted(people))
    if len(people) > needed:
        return f"{number} of {len(people)} reviewers ({names})"
    return f"{number} reviewer{'s' * (needed > 1)}" + (f" ({names})" if names else "")


def _figures(found: Agreement) -> str:
    parts = []
    if found.kappa:
        limits = interval(found)
        parts.append(f"kappa {rounded(found.kappa.value, 2)}" + (f", 95% CI {limits}" if limits else ""))
    if found.ac1 is not None:
        parts.append(f"AC1 {rounded(found.ac1, 2)}")
    return f" ({'; '.join(parts)})" if parts else ""


def _settled(ways: Counter[Way], thirds: Collection[str] = ()) -> str:
    third = "a third reviewer" + (f" ({' or '.join(sorted(thirds))})" if thirds else "")
    fates = {
        Way.DISCUSSION: "settled by discussion",
        Way.THIRD: f"decided by {third}",
        Way.OTHERWISE: "settled without discussion or referral",
        Way.OPEN: "still to be settled",
    }

    def became(way: Way) -> str:
        return f"{are(ways[way]) if way is Way.OPEN else were(ways[way])} {fates[way]}"

    used, total = [way for way in Way if ways[way]], ways.total()
    if len(used) > 1:
        return f"Of {total:,} disagreements, {listed(f'{ways[way]:,} {became(way)}' for way in used)}."
    subject = {1: "The one disagreement", 2: "Both disagreements"}.get(total, f"All {total:,} disagreements")
    return f"{subject} {became(used[0])}." if used else ""


def _screening(stage: Stage, done: Screened, tally: StageTally, flow: Flow) -> Iterator[str]:
    is_first = stage is Stage.ABSTRACTS
    noun, verb = ("record", "screened") if is_first else ("report", "assessed")
    task = "Screening" if is_first else "The assessment of full texts"

    def what(count: int) -> str:
        one, many = ("title and abstract", "titles and abstracts") if is_first else ("full text", "full texts")
        return f"the {one if count == 1 else many} of {counted(count, noun)}"

    if (Box.SCREENED if is_first else Box.ASSESSED) in flow.typed:
        yield f"{stage.label} were {verb} outside Concord, and the counts were entered by hand."
    for manner, work in done.work.items():
        if manner is Manner.INDEPENDENT:
            who = "at least " * (len(work.people) > 2) + _who(work.people, 2)
            yield f"{who} independently {verb} {what(work.count)}."
        elif manner is Manner.SINGLE:
            yield f"{_who(work.people, 1)} {verb} {what(work.count)} alone."
        elif manner is Manner.IMPORTED:
            yield f"Decisions on {what(work.count)} were made elsewhere and imported."
        else:
            yield f"Decisions on {what(work.count)} were made without two blind votes."
    if done.piloted:
        yield f"We piloted the criteria on {counted(done.piloted, noun)}."
    if done.is_ranked and done.work:
        yield f"A machine-learning ranking put likely inclusions first; it excluded no {noun}."
    if (found := tally.statistics).percent is not None:
        figures = percent(found.percent) + _figures(found)
        yield f"Before discussion, agreement on {counted(found.count, noun)} was {figures}."
        yield _settled(tally.ways, done.thirds)
    if waiting := sum(arm.records_waiting if is_first else arm.reports_waiting for arm in flow.arms):
        yield f"{task} is not finished: {counted(waiting, noun)} {are(waiting)} still to be {verb}."


def _work(manner: Manner, work: Work, did: str, product: str) -> str:
    some = studies(work.count)
    match manner:
        case Manner.INDEPENDENT:
            return f"{_who(work.people, 2)} independently {did} {some}."
        case Manner.UNBLINDED:
            return f"{_who(work.people, 2)} {did} {some}, but were not blind to earlier answers."
        case Manner.CHECKED:
            checkers = " or ".join(sorted(work.checkers))
            return f"{_who(work.people, 1)} {did} {some}, and a second ({checkers}) checked the {product}."
        case Manner.SINGLE:
            return f"{_who(work.people, 1)} {did} {some}, without a second reviewer."
        case Manner.IMPORTED:
            return f"The {product} for {some} were agreed elsewhere and imported."
        case Manner.MIXED:
            names = listed(sorted(work.people | work.checkers))
            return f"For {some}, the procedure differed between items or evaluations{f' ({names})' if names else ''}."


def _form(key: str, done: Completed, did: str, product: str) -> Iterator[str]:
    if done.work:
        yield "We used a structured form." if key in _OWN_FORMS else f"We used a form based on {done.title}."
    for manner in Manner:
        if manner in done.work:
            yield _work(manner, done.work[manner], did, product)
        if manner is Manner.INDEPENDENT and done.sampled:
            yield f"We drew {studies(done.sampled)} at random for this."
    if done.thirds:
        yield f"A third reviewer ({' or '.join(sorted(done.thirds))}) decided the differences that were referred."
    if done.waived:
        yield f"For {studies(done.waived)}, a lead signed off the result in place of the second reviewer."
    if done.corrected:
        yield f"The {product} for {studies(done.corrected)} were corrected after they had been agreed."
    if done.unfinished:
        yield f"For {studies(done.unfinished)}, some or all answers are still being given, reconciled or corrected."


def _agreement(tally: FormTally) -> Iterator[str]:
    total = tally.of(every_item(tally.form))
    if total.percent is None:
        return
    basis = studies(len(total.studies))
    basis += f" ({counted(len(total.evaluations), 'evaluation')})" if total.evaluations else ""
    parts = [
        f"{percent(found.percent)} for {name}{_figures(found)}"
        for name, items in scales(tally.form).items()
        if (found := tally.statistics(items)).percent is not None
    ]
    overall = f"{percent(total.percent)} over {counted(total.count, 'pair')} of categorical or numerical answers"
    yield (
        f"In the {basis} with two blind sets of answers, reconciled or not, agreement before discussion was "
        f"{listed(parts) or overall}."
    )
    questions = scales(tally.form).get("signalling questions", [])
    if (merged := tally.statistics(questions, by_family=True)).percent is not None:
        yield (
            "Counting “probably yes” as “yes” and “probably no” as “no”, agreement on signalling questions was "
            f"{percent(merged.percent)}{_figures(merged)}."
        )
    yield _settled(total.ways)


def methods_text(material: Material) -> Prose:
    conduct, flow, tallies = material[CONDUCT], material[FLOW], material[TALLIES]
    selection = [paragraph(_screening(each.stage, conduct.stages[each.stage], each, flow)) for each in material[STAGES]]
    if added := flow.by_hand.included:
        selection.append(f"We added {counted(added, 'report')} directly, without screening in Concord.")
    parts = [("Searches", [paragraph(_searches(conduct, flow))]), ("Selection of studies", selection)]
    for key, done in conduct.forms.items():
        if key in _TASKS or done.work:
            heading, did, product = _TASKS.get(key, (done.title, "completed it for", "answers"))
            parts.append((heading, [paragraph(_form(key, done, did, product)), paragraph(_agreement(tallies[key]))]))
    parts.append(("Contact with authors", [paragraph(sentences(contacts(material)))]))
    found = passages(*parts, *methods_passages(material), ("Source of imported data", [conduct.source]))
    return Prose(f"Methods: {conduct.title}", found or passages(("Not started", ["No work has been recorded yet."])))


EXPORTS = [
    Export(
        name="methods-text",
        title="Methods paragraphs",
        summary="A draft of the methods: the searches, who did what and how, and how well they agreed.",
        group=Group.METHODS,
        formats=TEXTS,
        prose=methods_text,
        shows_any_form=True,
    )
]
