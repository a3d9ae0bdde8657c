"""Storing a parcel in a review, all of it or none."""

from collections.abc import Iterator

from django.db import transaction

from consensus.assigning import move_on
from consensus.choosing import choose_forms
from consensus.definition import Form
from consensus.importing import Delivery
from consensus.instrument import INSTRUMENTS
from consensus.models import Assignment
from consensus.rounds import cover_outline
from consensus.scope import Scope
from consensus.values import STUDY, Content, Part
from consensus.versions import current_version, instruments_of, publish
from intake.answers import fitted, flags
from intake.as_agreed import store_agreed
from intake.as_reviewer import Filling, ready_sheets, store_sheets
from intake.moving_on import move_imported_on
from intake.outlining import Placed, place
from intake.parcel import Parcel
from intake.report import Report, StudyLine
from reviews.locking import lock
from reviews.models import Member, Review, User
from reviews.refusal import Refused
from studies.kinds import EvaluationKind


def forecast(review: Review, parcel: Parcel, *, by: User, reviewer: User | None = None, submits: bool = True) -> Report:
    """What `store` would report. It is a rehearsal that is rolled back, so the two cannot disagree."""
    with transaction.atomic():
        report = store(Review.objects.get(pk=review.pk), parcel, by=by, reviewer=reviewer, submits=submits)
        transaction.set_rollback(True)
    report.is_forecast = True
    return report


@transaction.atomic
def store(review: Review, parcel: Parcel, *, by: User, reviewer: User | None = None, submits: bool = True) -> Report:
    """As agreed data, or as the sheets of `reviewer`, which are submitted for reconciling unless `submits` is off.

    Sheets are compared only after the commit. That is the slow step, and a rehearsal never comes to it.
    """
    lock(review)
    review.refresh_from_db()
    member = _allowed(review, by, reviewer)
    if not parcel.studies:
        raise Refused("The file has no study to import.")
    report = Report(f"the sheets of {reviewer}" if reviewer else "agreed data", warnings=list(parcel.warnings))
    keys = _take_up_forms(review, parcel, member, report.warnings)
    ready = ready_sheets(review)
    placed = place(review, parcel, by=by, warnings=report.warnings)
    if not member.is_lead:
        _check_outlines(placed, member)
    for one in placed:
        for assignment in one.study.assignments.all() if one.added and not one.is_new else ():
            cover_outline(assignment)
            move_on(assignment, by=by)
    report.studies = [one.line() for one in placed]

    for key in keys:
        version = current_version(review, key)
        assigned = Assignment.objects.filter(study__review=review, key=key).select_related("study__review")
        assignments = {each.study_id: each for each in assigned.prefetch_related("rounds")}
        deliveries, lines = [], []
        for one, line in zip(placed, report.studies, strict=True):
            if content := _content(version.form, one, line, keeps_empty=parcel.is_exact):
                outline = one.outline
                covered = {each: kind for each, kind in outline.items() if each in content or each == STUDY}
                scope = Scope.everything(version.form, covered)
                deliveries.append(Delivery(one.study, outline, content, scope, assignments.get(one.study.pk)))
                lines.append(line)
        if reviewer:
            said = store_sheets(version, deliveries, Filling(member, reviewer, submits, ready))
        else:
            said = store_agreed(version, deliveries, by=member, reason=f"Imported from {parcel.name or 'a file'}.")
        for line, outcomes in zip(lines, said, strict=True):
            line.forms += outcomes
        report.warnings += _unknown_items(version.form, parcel)
    if reviewer:
        transaction.on_commit(lambda: move_imported_on(review, by=by))
    if reviewer and reviewer != by:
        report.warnings.append(f"{by} has had the file of {reviewer}, so outputs will not call this work independent.")
    return report


def _allowed(review: Review, by: User, reviewer: User | None) -> Member:
    member = review.members.current().filter(user=by).first()
    if member is None or not (member.is_lead or reviewer == by):
        raise Refused("Only a lead of this review can import agreed data, or someone else's sheets.")
    if reviewer and reviewer not in review.workers():
        raise Refused(f"{reviewer} is not a lead or reviewer of this review.")
    return member


def _check_outlines(placed: list[Placed], member: Member) -> None:
    for one in placed:
        if (one.is_new or one.added) and not any(member.user_id in a.pair_ids for a in one.study.assignments.all()):
            raise Refused(
                f"{one.study} is not assigned to you, so your file cannot add it or its evaluations. "
                "Take it out of the file, or ask a lead to assign it or to import the file."
            )


def _take_up_forms(review: Review, parcel: Parcel, member: Member, warnings: list[str]) -> list[str]:
    """The keys of the forms that the file answers, which the review now uses. One that gives hints comes first."""
    described = {form.key: form for form in parcel.definitions}
    wanted, used = {*parcel.form_keys, *described}, instruments_of(review)
    if unknown := wanted - INSTRUMENTS.keys():
        raise Refused(f"The file answers a form called “{min(unknown)}”, which this version of Concord does not have.")
    if new := [key for key in INSTRUMENTS if key in wanted and key not in used]:
        titles = " and ".join(INSTRUMENTS[key].form.title for key in new)
        if not member.is_lead:
            raise Refused(f"The file answers {titles}, which this review does not use. A lead can choose its forms.")
        has_chosen = review.form_keys or review.form_versions.exists()
        kept = wanted | used.keys() if has_chosen else wanted
        choose_forms(review, keys=[key for key in INSTRUMENTS if key in kept], by=member.user)
        review.refresh_from_db()
        warnings.append(f"The review's forms now include {titles}.")
    for key, form in described.items():
        if member.is_lead and form != INSTRUMENTS[key].form and not review.form_versions.filter(key=key).exists():
            publish(review, form)
            warnings.append(f"The review takes the file's own version of {form.title}.")
    return [key for key in INSTRUMENTS if key in wanted]


def _content(form: Form, one: Placed, line: StudyLine, *, keeps_empty: bool) -> Content:
    """The study's answers to a form by evaluation id. Whatever fails a check is kept, and flagged in `line`."""
    holders: list[tuple[int, EvaluationKind | None, str, dict[str, Part]]] = [(STUDY, None, "", one.written.forms)]
    for at, each in enumerate(one.written.evaluations):
        holders.append((one.matched[at].pk, each.kind, f"{one.matched[at]}. ", each.forms))
    content = {}
    for evaluation, kind, name, forms in holders:
        if form.key in forms:
            part = fitted(form, kind, forms[form.key])
            line.flags += [name + flag for flag in flags(INSTRUMENTS[form.key], form, kind, forms[form.key], part)]
            if part or keeps_empty:
                content[evaluation] = part
    return content


def _unknown_items(form: Form, parcel: Parcel) -> Iterator[str]:
    parts: list[Part] = [
        forms.get(form.key, {})
        for study in parcel.studies
        for forms in (study.forms, *(each.forms for each in study.evaluations))
    ]
    if unknown := {key for part in parts for cells in part.values() for key in cells} - form.items.keys():
        yield (
            f"This review's {form.title} has no item {', '.join(sorted(unknown))}, so those answers are left out. "
            "Add the items to the form, and import again."
        )
