"""The one reading of a review's agreed data that every table, figure and analysis starts from."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from django.db.models import Q

from consensus.agreed_types import AgreedEvaluation, AgreedPart, AgreedReview, AgreedStudy
from consensus.blinding import ORIGINALS
from consensus.definition import Form
from consensus.frame import asked, is_removed
from consensus.hints import changed_hints
from consensus.instrument import INSTRUMENTS
from consensus.layering import Layers, layer
from consensus.models import Assignment, Decision, Dispute, Round, Sheet
from consensus.modes import Mode
from consensus.relevance import kinds_in_use
from consensus.revising import out_of_reach, set_aside
from consensus.scope import Scope
from consensus.values import STUDY, Part
from consensus.versions import whole_forms
from reviews.models import Review, User
from studies.kinds import EvaluationKind
from studies.models import Evaluation, Study


def agreed_data(review: Review, forms: Collection[str] | None = None, only: Study | None = None) -> AgreedReview:
    """Each answer from the latest agreed round that covers it. `forms` and `only` narrow what is loaded."""
    return _gather(review, Q(kind=Sheet.Kind.AGREED), forms, only, flagged=True)


def agreed_items(review: Review, forms: Collection[str], items: Collection[str]) -> AgreedReview:
    """As `agreed_data`, but reading only these items and those that decide whether they are asked. It has no hints."""
    return _gather(review, Q(kind=Sheet.Kind.AGREED), forms, None, flagged=True, items=items)


def revealed_data(review: Review, author: User) -> AgreedReview:
    """One reviewer's own answers, as far as they are revealed."""
    return _gather(review, Q(author=author, kind__in=ORIGINALS, revealed_at__isnull=False), None, None, flagged=False)


def _gather(
    review: Review,
    sheets: Q,
    keys: Collection[str] | None,
    only: Study | None,
    *,
    flagged: bool,
    items: Collection[str] | None = None,
) -> AgreedReview:
    # A form's hints come from the form that it reads, so that one is needed to tell whether they have changed.
    wanted = INSTRUMENTS.keys() if keys is None else {*keys, *(INSTRUMENTS[key].reads for key in keys)}
    forms = {key: form for key, form in whole_forms(review).items() if key in wanted}
    studies = review.studies.included().filter(Q(pk=only.pk) if only else Q())
    rounds = Round.objects.filter(assignment__study__in=studies)
    needed = None if items is None else _with_deciders(forms.values(), items)
    layers = layer(None, sheets & Q(round__assignment__study__in=studies), forms.values(), items=needed)

    found = {
        study.pk: AgreedStudy(study.pk, study.label, [str(report) for report in study.reports.all()], {}, [], {})
        for study in studies.prefetch_related("reports")
    }
    disputed = Dispute.objects.filter(evaluation__study__in=studies, state__in=Dispute.UNSETTLED)
    in_dispute = set(disputed.values_list("evaluation", flat=True))
    for each in (
        Evaluation.objects.current().filter(study__in=found, kind__in=kinds_in_use(review)).select_related("model")
    ):
        model = each.model
        found[each.study_id].evaluations.append(
            AgreedEvaluation(
                each.pk,
                EvaluationKind(each.kind),
                model.pk,
                model.name,
                model.outside_source,
                each.cohort,
                each.pk in in_dispute,
                {},
            )
        )

    reopened: defaultdict[int, Scope] = defaultdict(Scope)
    if flagged:
        for open_round in rounds.filter(state__in=Round.OPEN).only("assignment", "covers", "carries"):
            reopened[open_round.assignment_id] |= open_round.scope - open_round.carried
    unblinded = Sheet.objects.standing().filter(round__in=rounds, kind=Sheet.Kind.OWN, blind=False)
    not_blind = set(unblinded.values_list("round", flat=True))
    changed = set(Decision.objects.filter(round__in=rounds.filter(is_correction=True)).values_list("round", flat=True))
    assignments = Assignment.objects.filter(study__in=found, key__in=forms)
    for assignment in sorted(assignments, key=lambda each: list(INSTRUMENTS).index(each.key)):
        if assignment.pk in layers:
            study, its = found[assignment.study_id], layers[assignment.pk]
            form = forms[assignment.key]
            _fill(study, form, its, reopened[assignment.pk])
            shown = Scope.everything(form, {STUDY: None} | {each.id: each.kind for each in study.evaluations})
            sources = [each for each, supplied in its.origins if supplied & shown]
            study.how[form.key] = _how(assignment, sources, not_blind, changed)
            if flagged and items is None:
                _flag_changed_hints(study, form, its)
    in_use = {key: form.in_use for key, form in forms.items()}
    with_retired = {key: form for key, form in forms.items() if form != form.in_use}
    return AgreedReview(review.title, review.source, in_use, list(found.values()), whole_forms=with_retired)


def _with_deciders(forms: Iterable[Form], keys: Collection[str]) -> set[tuple[str, str]]:
    """These items, and those that decide whether they are asked, each after its section."""
    found = set()
    for form in forms:
        wanted = set(keys)
        for item in reversed(form.items.values()):  # A condition is always on an earlier item.
            if item.key in wanted:
                found.add((form.section_of[item.key].key, item.key))
                wanted |= {item.when.item} if item.when else set()
    return found


def _fill(study: AgreedStudy, form: Form, layers: Layers, reopened: Scope) -> None:
    holders = [(STUDY, None, study.forms), *((each.id, each.kind, each.forms) for each in study.evaluations)]
    for evaluation, kind, parts in holders:
        if covered := layers.scope[evaluation]:
            stored, uncovered = layers.content[evaluation], form.keys_for[kind] - covered
            values = asked(form, kind, stored)
            parts[form.key] = AgreedPart(
                values=values,
                set_aside=set_aside(form, kind, stored, values),
                waiting=set(uncovered - out_of_reach(form, kind, stored, uncovered)),
                reopened=set(reopened[evaluation] & covered),
                unanswered=_unanswered(form, stored),
            )


def _unanswered(form: Form, stored: Part) -> Part:
    found: Part = {}
    for row, cells in stored.items():
        for key, value in cells.items():
            if (value.note or value.quote) and not value.answered and key in form.items and not is_removed(cells):
                found.setdefault(row, {})[key] = value
    return found


def _flag_changed_hints(study: AgreedStudy, form: Form, layers: Layers) -> None:
    instrument = INSTRUMENTS[form.key]
    for each in study.evaluations:
        if form.key in each.forms and instrument.reads in each.forms:
            part = each.forms[form.key]
            hints = list(instrument.hints(each.forms[instrument.reads].values, each.kind))
            for sheet, supplied in layers.sheets:
                part.hint_changed |= (
                    changed_hints(form, each.id, part.values, hints, sheet.hints_seen) & supplied[each.id]
                )


def _how(assignment: Assignment, rounds: list[Round], not_blind: Collection[int], changed: Collection[int]) -> str:
    """What really happened. Only blind work by two people is called independent."""
    phrases = []
    for each in rounds:
        if each.is_correction:
            if each.pk not in changed:
                continue
            is_solo = each.recorded_by_id and each.signed_by_id == each.recorded_by_id
            phrases.append("revised later by one person" if is_solo else "revised later")
        elif each.mode == Mode.DUAL and (each.exposed or each.pk in not_blind):
            phrases.append("Two reviewers, not blind to earlier answers")
        elif each.mode == Mode.DUAL and assignment.sampled:
            phrases.append(f"{Mode.DUAL.label} (random subsample)")
        else:
            phrases.append(Mode(each.mode).label)
        if each.recorded_by_id and not (each.is_correction or each.second_id):
            phrases.append("differences settled by one person")
        if each.waived:
            phrases.append("sign-off waived")
    return "; ".join(dict.fromkeys(phrases))
