"""The example `practice`: a small fictional review, in which a newcomer tries each part of a reviewer's job."""

import secrets

from django.contrib.auth.hashers import make_password
from django.db import transaction

from consensus.assigning import assign
from consensus.deciding import comment, decide
from consensus.models import Round
from consensus.modes import Mode, Team
from consensus.outlining import add_evaluations
from consensus.reconciling import comparison_of
from consensus.topics import Action
from consensus.versions import publish
from references.importing import import_job
from references.models import Report
from references.uploading import search_of
from reviewapp.examples.answers import read_toml
from reviewapp.examples.partner_sheets import fill_in
from reviewapp.examples.partners import take_turns
from reviewapp.examples.practice_agreed import add_agreed_studies
from reviewapp.examples.practice_records import practice_screening, prepared
from reviewapp.examples.practice_studies import (
    DATA,
    FORMS,
    NEWCOMER,
    PracticeStudy,
    Referral,
    partner_name,
    practice_studies,
)
from reviewapp.examples.short_charms import SHORT_CHARMS
from reviews.history import record
from reviews.models import Job, Review, Role, User
from reviews.setup import create_review
from screening.models import Criteria, Plan
from screening.rules import Stage
from studies.adding import add_study
from synthesis.models import Analysis
from synthesis.saving import create_analysis
from synthesis.spec import Spec

EXAMPLE = "practice"
PARTNERS = ("pat", "robin")
POOLED_MODEL = "Maple model"


@transaction.atomic
def add_practice_review(lead: User) -> Review:
    review = create_review(lead=lead, slug=EXAMPLE, example=EXAMPLE, **read_toml(DATA / "review.toml"))
    people = {NEWCOMER: lead} | {role: _add_partner(review, role, lead) for role in PARTNERS}
    publish(review, SHORT_CHARMS)
    for data in practice_studies():
        _add_study(review, data, people)
    _add_records(review, people)
    take_turns(review)
    add_agreed_studies(review, lead)
    _add_analysis(review, lead)
    return review


def _add_partner(review: Review, role: str, lead: User) -> User:
    partner = User.objects.create(
        email=f"{role}.{secrets.token_hex(8)}@practice.invalid",
        name=partner_name(role),
        password=make_password(None),
        is_active=False,
        is_fictional=True,
    )
    review.members.create(user=partner, role=Role.REVIEWER)
    record(review, lead, f"added the practice partner {partner}")
    return partner


def _add_records(review: Review, people: dict[str, User]) -> None:
    """The partners' votes come with their first turn."""
    data, lead = practice_screening(), people[NEWCOMER]
    Criteria.objects.create(review=review, **data.criteria)
    for position, label in enumerate(data.reasons):
        review.reasons.create(label=label, position=position)
    entries = [each.entry for each in data.records]
    search = search_of(review, entries, "practice.csv", by=lead, source="Harbour Index (fictional)")
    import_job(Job.objects.create(user=lead, review=review, title="Importing", state=Job.State.DONE), [search.pk])
    plan = Plan.stored(review, Stage.ABSTRACTS)
    for case in plan.cases.select_related("record"):
        if (each := prepared(case.record.title)) and len(each.votes) > 1:
            case.seats.all().delete()
            for role in [*each.votes, *([NEWCOMER] if each.is_pilot else [])]:
                case.seats.create(plan=plan, reviewer=people[role], turn=0 if each.is_pilot else 1)
            plan.cases.filter(pk=case.pk).update(is_pilot=each.is_pilot)


def _add_analysis(review: Review, lead: User) -> None:
    spec = Spec(model=review.prediction_models.get(name=POOLED_MODEL).pk)
    title = f"C-statistic of the {POOLED_MODEL} in external validations"
    create_analysis(review, title=title, kind=Analysis.Kind.PERFORMANCE, spec=spec, by=lead)


def _add_study(review: Review, data: PracticeStudy, people: dict[str, User]) -> None:
    lead = people[NEWCOMER]
    study = add_study(review, label=data.label, reports=[Report(**data.report)], by=lead)
    add_evaluations(study, by=review.members.get(user=lead), models=[data.model], kinds=list(data.evaluations))
    for key in FORMS:
        round_ = assign(study, key, Team(Mode.DUAL, *(people[role] for role in data.team)), by=lead).rounds.get()
        for sheet in round_.sheets.exclude(author=lead):
            fill_in(sheet, by=User.objects.get(sheets=sheet))
        for item, referral in data.referrals.items():
            if item in FORMS[key].items:
                _refer(round_, item, referral, people)


def _refer(round_: Round, item: str, referral: Referral, people: dict[str, User]) -> None:
    (topic,) = (topic for topic in comparison_of(round_).topics.values() if item in topic.first and topic.items)
    for role, text in referral.discussion:
        comment(round_, by=people[role], topics=[topic.key], text=text)
    opener = people[referral.discussion[0][0]]
    decide(round_, by=opener, action=Action.REFER, topics={topic.key: topic.version}, reason=referral.reason)
