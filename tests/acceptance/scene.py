"""A review with a study in every state, and blind answers wherever they can be."""

from types import SimpleNamespace
from typing import NamedTuple

from consensus.assigning import assign, reassign
from consensus.correcting import reopen
from consensus.deciding import comment
from consensus.models import Dispute
from consensus.modes import Mode, Team
from consensus.outlining import add_evaluations, change_evaluation
from consensus.scope import Scope
from consensus.submitting import submit
from consensus.topics import Action
from consensus.values import REMOVED, State, Value, given
from references.models import Doubt, Report
from reviews.invitations import invite
from reviews.models import Job, Role
from reviews.setup import create_review
from reviews.team import remove_member
from screening.models import Case
from studies.adding import add_study
from studies.excluding import exclude_study
from tests.cast import person
from tests.consensus.play import (
    DEVELOPMENT,
    NOT_REPORTED,
    VALIDATION,
    add_row,
    give,
    last_round,
    member,
    save,
    settle,
    sheet_of,
    topic_on,
)
from tests.references.imports import add_search, fictional, preview_file
from tests.screening.play import both_vote, full_text_of, refer, vote


class Work(NamedTuple):
    study: object
    evaluations: list
    charms: object
    probast: object

    @property
    def evaluation(self):
        return self.evaluations[0]


class Scene:
    """Ann and Bob are the pair. `size` multiplies models, rows and people, and `suffix` ends every typed text."""

    def __init__(self, cast, size=1, suffix=""):
        self.cast, self.review, self.size, self.suffix = cast, cast.review, size, suffix
        self.lead = member(self.review, cast.lead)
        self.removed = person("Removed")
        self.review.members.create(user=self.removed, role=Role.LEAD)
        for number in range(size):
            self.review.members.create(user=person(f"Colleague{number}"), role=Role.REVIEWER)
            self.invitation = invite(self.review, role=Role.REVIEWER, invitee=self.typed("A friend"), by=cast.lead)
            self._add_studies(2020 + number)
            self._add_records(2020 + number)
            self._screen(2020 + number)
        self.abandoned_sheet = sheet_of(self.abandoned, self.removed)
        remove_member(member(self.review, self.removed), by=cast.lead)
        self.job = Job.objects.create(user=cast.lead, review=self.review, title=self.typed("Counting"))

        self.elsewhere = create_review(lead=cast.outsider, title="Another review")
        self.study_elsewhere = self.elsewhere.studies.create(label="Unrelated 1999")

    def typed(self, text):
        return f"{text}{self.suffix}"

    def _study(self, label):
        report = Report(title=self.typed(f"The fictional trial {label}"), abstract=self.typed("In brief"))
        return add_study(self.review, label=self.typed(f"Fictional {label}"), reports=[report], by=self.cast.lead)

    def _work(self, label):
        study, models = self._study(label), [self.typed(f"Score {number}") for number in range(self.size)]
        evaluations = add_evaluations(study, by=self.lead, models=models, kinds=[DEVELOPMENT])
        return Work(study, evaluations, *(give(self.cast, study, key) for key in ("charms", "probast")))

    def _validate(self, work):
        return add_evaluations(work.study, by=self.lead, models=[work.evaluation.model], kinds=[VALIDATION])[0]

    def _hand_in(self, work, assignment, user, predictors=(), **answers):
        sheet = sheet_of(assignment, user)
        for evaluation in work.evaluations:
            save(sheet, evaluation, **answers)
            for name in (f"{name} {number}" for name in predictors for number in range(self.size)):
                add_row(sheet, evaluation, predictor=self.typed(name), predictor_status="candidate")
        submit(sheet, by=user)

    def _add_studies(self, year):
        cast, ann, bob = self.cast, self.cast.ann, self.cast.bob
        self.unassigned = self._study(f"Unassigned {year}")
        self.excluded = self._study(f"Excluded {year}")
        exclude_study(self.excluded, reason=self.typed("Not a model"), by=cast.lead)
        self.not_outlined = self._study(f"Not outlined {year}")
        give(cast, self.not_outlined, "charms")
        team = Team(Mode.DUAL, self.removed, bob, cast.third)
        self.abandoned = assign(self._work_without_forms(f"Abandoned {year}"), "charms", team, by=cast.lead)
        team = Team(Mode.DUAL, ann, cast.lead, cast.third)
        self.replaced = assign(self._work_without_forms(f"Replaced {year}"), "charms", team, by=cast.lead)

        self.open = work = self._work(f"Open {year}")
        self.validation = self._validate(work)
        self.rows = {}
        for user in (ann, bob):
            save(sheet_of(work.charms, user), work.evaluation, centres="2")
            self.rows[user] = add_row(sheet_of(work.charms, user), work.evaluation, predictor="Sleep")

        self.agreed = work = self._work(f"Agreed {year}")
        for user in (ann, bob):
            noted = Value(State.GIVEN, self.typed("Adults"), note=self.typed("A note"), quote=self.typed("A quotation"))
            self._hand_in(work, work.charms, user, ["Age"], centres="3", inclusion=noted)
            self._hand_in(work, work.probast, user, q1_1="yes", d1_rob="low", d1_rob_why=self.typed("A cohort"))
        self.added_later = self._validate(work)

        self.hinted = work = self._work(f"Hinted {year}")
        for user, answer in ((ann, "yes"), (bob, "no")):
            self._hand_in(work, work.probast, user, q4_1=answer, q4_4=answer)

        self.differing = work = self._work(f"Differing {year}")
        disputed = self._validate(work)
        for user, number, answer in ((ann, "3", "yes"), (bob, "4", "no")):
            answers = {"centres": number, "age_mean": number, "horizon": self.typed("A year")}
            wording = self.typed(f"As {user} read it")
            self._hand_in(work, work.charms, user, [f"Sleep for {user}"], inclusion=wording, **answers)
            save(sheet_of(work.probast, user), work.evaluation, q1_1=answer)
            submit(sheet_of(work.probast, user), by=user)
        self.reconciling, self.signing = last_round(work.charms), last_round(work.probast)
        comment(self.reconciling, by=bob, topics=[topic_on(self.reconciling, "centres").key], text=self.typed("Look"))
        settle(self.reconciling, ann, "age_mean", Action.REFER, self.typed("We cannot tell"))
        settle(self.signing, ann, "q1_1", Action.FIRST)
        by = member(self.review, ann)
        self.dispute = change_evaluation(disputed, Dispute.Change.RETIRE, by=by, reason=self.typed("Not external"))

    def _add_records(self, year):
        text = {"abstract": self.typed("In brief"), "journal": self.typed("Fictional Medicine"), "year": year}
        entries = [fictional(year + 100 * number, **text) for number in (1, 1, 2, 3)]
        search = add_search(self.cast, entries, source=self.typed("MEDLINE"))
        (duplicate,), (kept, *others) = search.records.duplicates(), search.records.kept().order_by("pk")
        doubt = Doubt.objects.create(review=self.review, first=others[0], second=others[1], likeness=0.5)
        waiting = preview_file(self.cast, f"title\nWaiting since {year}".encode(), name=self.typed("waiting"))
        self.records = SimpleNamespace(search=search, waiting=waiting, kept=kept, duplicate=duplicate, doubt=doubt)

    def _screen(self, year):
        cast, ann, bob = self.cast, self.cast.ann, self.cast.bob
        entries = [fictional(10 * year + number, abstract=self.typed("In brief")) for number in range(8)]
        search = add_search(cast, entries, source=self.typed("Embase"))
        fresh, blind, conflict, referred, excluded, *sought = Case.objects.filter(record__search=search).order_by("pk")
        for case in (conflict, referred):
            vote(cast, case, ann, "include", self.typed("A model"))
            vote(cast, case, bob, "exclude", self.typed("No model"))
        refer(cast, referred, ann, self.typed("We cannot tell"))
        both_vote(cast, excluded, "exclude")
        blind_full_text, included, wrong = (full_text_of(cast, each) for each in sought)
        both_vote(cast, included, "include")
        both_vote(cast, wrong, 1)
        self.cases = SimpleNamespace(
            fresh=fresh,
            blind=blind,
            conflict=conflict,
            referred=referred,
            excluded=excluded,
            blind_full_text=blind_full_text,
            included=included,
            excluded_full_text=wrong,
        )

    def _work_without_forms(self, label):
        study = self._study(label)
        add_evaluations(study, by=self.lead, models=["Score"], kinds=[DEVELOPMENT])
        return study

    def answer_blind(self, variant=0):
        """Ann's blind answers, which `markers` then lists by place. Variants share nothing but their progress."""
        self.markers, ann, odd = {}, self.cast.ann, variant % 2

        def text(place):
            self.markers[place] = f"Blindmark-{variant}-{place.replace(' ', '-')}-end"
            return self.typed(self.markers[place] + " and more" * variant)

        def number(place, digits):
            self.markers[place] = digits[odd]
            return digits[odd]

        def extract(sheet, evaluation, where, events):
            quoted = Value(State.GIVEN, text(f"{where} value"), text(f"{where} note"), text(f"{where} quotation"))
            save(sheet, evaluation, inclusion=text(f"{where} earlier version"))
            save(sheet, evaluation, inclusion=quoted, candidate_parameters=("8", "99000000")[odd])
            save(sheet, evaluation, missing_handling=("complete_case", "multiple_imputation")[odd])
            sample = {"sample_participants": "999999999", "sample_events": number(f"{where} number", events)}
            add_row(sheet, evaluation, sample_role="development", **sample)
            for count in range(1 + 2 * variant):
                add_row(sheet, evaluation, predictor=text(f"{where} predictor") + "!" * count)
            row = add_row(sheet, evaluation, predictor=text(f"{where} removed row"))
            save(sheet, evaluation, row, **{REMOVED: given("yes")})

        vote(self.cast, self.cases.blind, ann, ("include", "exclude")[odd], text("abstract vote"))
        vote(self.cast, self.cases.blind_full_text, ann, ("include", 2)[odd], text("full text vote"))

        sheet = sheet_of(self.open.charms, ann)
        extract(sheet, self.open.evaluation, "open", ("73519246", "64291537"))
        save(sheet, None, country=text("study item"), funding=NOT_REPORTED if odd else "")
        save(sheet, self.open.evaluation, age_mean=number("decimal", ("41.735192", "52.846203")))
        rating = {"q1_1": ("yes", "no")[odd], "d1_rob": ("low", "high")[odd]}
        save(sheet_of(self.open.probast, ann), self.open.evaluation, d1_rob_why=text("rationale"), **rating)
        extract(sheet_of(self.hinted.charms, ann), self.hinted.evaluation, "hinted", ("81736254", "45263718"))

        self.replaced_sheet = sheet_of(self.replaced, ann)
        extract(self.replaced_sheet, self.replaced.study.evaluations.get(), "replaced", ("92847365", "56374829"))
        team = Team(Mode.DUAL, self.cast.bob, self.cast.lead, self.cast.third)
        reassign(self.replaced, team, by=self.cast.lead, reason=self.typed("Ann is away"))

        self.later_sheet = sheet_of(self.agreed.charms, ann)
        save(self.later_sheet, self.added_later, inclusion=text("later round"))
        add_row(self.later_sheet, self.added_later, predictor=text("later predictor"))
        self.submitted_sheet = sheet_of(self.agreed.probast, ann)
        save(self.submitted_sheet, self.added_later, d1_rob_why=text("submitted"), **rating)
        submit(self.submitted_sheet, by=ann)

        items, by = Scope({self.agreed.evaluation.pk: ["inclusion", "predictor"]}), member(self.review, ann)
        self.draft = reopen(self.agreed.charms, by=by, items=items, reason=self.typed("Misread"))
        save(self.draft, self.agreed.evaluation, inclusion=text("draft correction"))
        add_row(self.draft, self.agreed.evaluation, predictor=text("draft predictor"))
        return self
