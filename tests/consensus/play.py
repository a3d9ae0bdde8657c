"""Short ways to take a study through the engine, always by the functions that the pages call."""

from consensus.agreed import agreed_data
from consensus.assigning import assign
from consensus.deciding import decide
from consensus.models import Round, Sheet
from consensus.modes import Mode, Team
from consensus.outlining import add_evaluations
from consensus.parsing import parse
from consensus.reconciling import comparison_of, revision_of, sign_off
from consensus.saving import add_rows, save_answer
from consensus.storage import read
from consensus.submitting import submit
from consensus.values import STUDY, RowId, State, Value, given, plain
from studies.kinds import EvaluationKind

DEVELOPMENT, VALIDATION = EvaluationKind.DEVELOPMENT, EvaluationKind.VALIDATION
NOT_REPORTED = Value(State.NOT_REPORTED)


def member(review, user):
    return review.members.get(user=user)


def make_study(cast, label="Fictional 2020", kinds=(DEVELOPMENT,)):
    """A study with one model, and its evaluations."""
    study = cast.review.studies.create(label=label)
    lead = member(cast.review, cast.lead)
    return study, add_evaluations(study, by=lead, models=["Relapse score"], kinds=kinds) if kinds else []


def give(cast, study, key, mode=Mode.DUAL):
    """Assign a form to Ann, with Bob if the mode takes two, and with Third as the third reviewer."""
    return assign(study, key, Team(mode, cast.ann, cast.bob if mode.takes_two else None, cast.third), by=cast.lead)


def last_round(assignment):
    return assignment.rounds.latest("number")


def sheet_of(assignment, user):
    """This person's latest sheet that is still in use."""
    return Sheet.objects.standing().filter(round__assignment=assignment, author=user).last()


def as_value(item, typed):
    if isinstance(typed, Value):
        return typed
    text = parse(item, str(typed))
    return given(text) if text else Value(State.BLANK)


def save(sheet, evaluation, row=None, **answers):
    """Save typed text, or a `Value`, for each item key. `evaluation` is None for the study's own items."""
    form, pk = sheet.round.form_version.form, evaluation.pk if evaluation else STUDY
    for key, typed in answers.items():
        versions = {}
        read(sheet.author, sheet, [pk], versions)
        at = row or RowId(form.section_of[key].key)
        value = as_value(form.items[key], typed) if key in form.items else typed
        version = versions.get((pk, at, key), 0)
        save_answer(sheet, by=sheet.author, evaluation=pk, row=at, key=key, value=value, version=version)


def add_row(sheet, evaluation, **answers):
    form = sheet.round.form_version.form
    cells = {key: as_value(form.items[key], typed) for key, typed in answers.items()}
    section = form.section_of[next(iter(answers))].key
    return add_rows(sheet, by=sheet.author, evaluation=evaluation.pk, section=section, rows=[cells])[0]


def hand_in(assignment, user, evaluation, **answers):
    """Save these answers in this person's sheet, and submit it."""
    sheet = sheet_of(assignment, user)
    save(sheet, evaluation, **answers)
    submit(sheet, by=user)
    return sheet


def topics_of(round_):
    return list(comparison_of(Round.objects.get(pk=round_.pk)).topics.values())


def topic_on(round_, key):
    """The first topic that holds this item."""
    return next(topic for topic in topics_of(round_) if key in topic.first and topic.items)


def lone_rows(round_):
    return [topic for topic in topics_of(round_) if not topic.items]


def settle(round_, by, topic, action, reason="", partner_slot="", **typed):
    """Decide a topic, given as itself or by an item's key. Typed answers make up a third value."""
    topic = topic_on(round_, topic) if isinstance(topic, str) else topic
    values = {item.key: as_value(item, typed[item.key]) for item in topic.items if item.key in typed}
    details = {"values": values, "reason": reason, "partner_slot": partner_slot}
    return decide(round_, by=by, action=action, topics={topic.key: topic.version}, **details)


def sign(round_, by):
    sign_off(round_, by=by, revision=revision_of(round_))


def agreed_part(assignment, evaluation):
    """What the outputs get of this form for this evaluation, or None."""
    (study,) = agreed_data(assignment.study.review, only=assignment.study).studies
    holder = next(each for each in study.evaluations if each.id == evaluation.pk) if evaluation else study
    return holder.forms.get(assignment.key)


def agreed_texts(assignment, evaluation):
    return {key: value.text for key, value in plain(agreed_part(assignment, evaluation).values).items()}


def how(assignment):
    return agreed_data(assignment.study.review, only=assignment.study).studies[0].how[assignment.key]
