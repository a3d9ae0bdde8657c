from collections.abc import Sequence

from django import forms
from django.http import QueryDict

from consensus.forms.outline import reason_field
from consensus.instrument import INSTRUMENTS
from consensus.models import Assignment
from consensus.modes import Mode, Team
from consensus.sharing import Plan, evenly
from consensus.spreading import Pair, Spread
from consensus.staleness import team_as_shown
from reviews.edits import EditForm
from reviews.fields import SeveralOf
from reviews.models import Review, User
from studies.models import Study

SAMPLE, LATER, SPREAD = "sample", "later", "spread"
MODES = {
    Mode.DUAL.value: Mode.DUAL.label,
    Mode.CHECKED.value: Mode.CHECKED.label,
    Mode.SINGLE.value: Mode.SINGLE.label,
    SAMPLE: "Two reviewers on a random share",
    Mode.IMPORTED.value: "Imported: one person types in what was agreed",
    LATER: "Not now",
}
GONE = {"invalid_choice": "That person is no longer a lead or reviewer of this review."}
FIRST, SECOND = "Reviewer", "Partner, or checker"


def _person(review: Review, label: str, empty: str, *, required: bool = False) -> "forms.ModelChoiceField[User]":
    errors = GONE | {"required": "Choose a reviewer."}
    return forms.ModelChoiceField(
        review.workers(), label=label, empty_label=empty, required=required, error_messages=errors
    )


def _check_seats(form: forms.Form, *, takes_two: bool) -> None:
    first, second, third = (form.cleaned_data.get(seat) for seat in ("first", "second", "third"))
    if not first and "first" not in form.errors:
        form.add_error("first", "Choose a reviewer.")
    if takes_two and "second" not in form.errors and second in (None, first):
        form.add_error("second", "That mode takes two different people. Choose the second.")
    if third and third in (first, second if takes_two else None):
        form.add_error("third", "The third reviewer is someone outside the pair.")


class PlanForm(forms.Form):
    """How one form is to be filled in."""

    mode = forms.ChoiceField(widget=forms.RadioSelect, error_messages={"required": "Choose a mode, or “Not now”."})
    percent = forms.IntegerField(label="Share, in %", required=False, min_value=1, max_value=99)
    rest = forms.ChoiceField(
        label="For the rest",
        required=False,
        choices=[(mode.value, mode.label) for mode in (Mode.SINGLE, Mode.CHECKED)],
        widget=forms.RadioSelect,
    )

    def __init__(self, data: QueryDict | None, *, key: str, usual: Plan | None, is_alone: bool) -> None:
        if usual is None or (is_alone and usual.takes_two):
            usual = Plan(Mode.SINGLE if is_alone else Mode.DUAL)
        rest = usual.mode if usual.dual_percent else Mode.SINGLE
        initial = {"mode": SAMPLE if usual.dual_percent else usual.mode, "percent": usual.dual_percent or 20}
        super().__init__(data, prefix=key, initial={**initial, "rest": rest}, use_required_attribute=False)
        self.key, self.title = key, INSTRUMENTS[key].form.title
        offered = [Mode.SINGLE.value, Mode.IMPORTED.value, LATER] if is_alone else list(MODES)
        self.fields["mode"].choices = [(mode, MODES[mode]) for mode in offered]  # type: ignore[attr-defined]

    def clean(self) -> None:
        for name, message in (("percent", "Give a share between 1 and 99."), ("rest", "Choose how the rest is done.")):
            if self.cleaned_data.get("mode") != SAMPLE:
                self.errors.pop(name, None)
            elif not self.cleaned_data.get(name) and name not in self.errors:
                self.add_error(name, message)

    def plan(self) -> Plan | None:
        data = self.cleaned_data
        if data["mode"] == SAMPLE:
            return Plan(Mode(data["rest"]), data["percent"])
        return None if data["mode"] == LATER else Plan(Mode(data["mode"]))


class AssignForm(forms.Form):
    use_required_attribute = False

    who = forms.ChoiceField(
        choices=[("shared", "Share evenly among the ticked people"), ("named", "Name the people")],
        widget=forms.RadioSelect,
    )

    def __init__(self, data: QueryDict | None, *, review: Review, studies: Sequence[Study], keys: list[str]) -> None:
        self.review, self.workers = review, list(review.workers())
        self.is_alone = len(self.workers) == 1
        initial = {
            "studies": [study.pk for study in studies],
            "who": "named" if self.is_alone or len(studies) == 1 else "shared",
            "first": self.workers[0].pk if self.is_alone else None,
            "reviewers": [person.pk for person in self.workers],
            "shared_third": SPREAD if len(self.workers) > 2 else "",
        }
        super().__init__(data, initial=initial)
        usual = {each.key: Plan(Mode(each.mode), each.dual_percent) for each in review.form_plans.all()}
        self.plan_forms = [PlanForm(data, key=key, usual=usual.get(key), is_alone=self.is_alone) for key in keys]
        thirds = [(SPREAD, "Spread among the ticked people"), *((each.pk, str(each)) for each in self.workers)]
        self.fields |= {
            "studies": SeveralOf(
                review.studies.included(),
                error_messages={
                    "required": "Tick at least one study.",
                    "invalid_choice": "One of those studies is no longer in the review. Assign the rest again.",
                },
            ),
            "first": _person(review, FIRST, "Choose"),
            "second": _person(review, SECOND, "Choose"),
            "third": _person(review, "Third reviewer", "None yet"),
            "reviewers": SeveralOf(review.workers(), required=False, error_messages=GONE),
            "shared_third": forms.ChoiceField(
                label="Third reviewer",
                required=False,
                choices=[*thirds, ("", "None yet")],
                error_messages=GONE,
                help_text="Never one of a study's own pair.",
            ),
        }

    def clean(self) -> None:
        if not all(form.is_valid() for form in self.plan_forms):
            raise forms.ValidationError("Check how each form is to be filled in.")
        if not (plans := self.plans()):
            raise forms.ValidationError("Every form is set to “Not now”. Choose a mode for at least one.")
        takes_two = any(plan.takes_two for plan in plans.values())
        if self.cleaned_data.get("who") == "named":
            if not takes_two:
                self.cleaned_data |= {"second": None, "third": None}
            _check_seats(self, takes_two=takes_two)
        elif "reviewers" not in self.errors and len(self.cleaned_data["reviewers"]) < 1 + takes_two:
            self.add_error(
                "reviewers", "That mode takes two people. Tick two or more." if takes_two else "Tick someone."
            )

    def plans(self) -> dict[str, Plan]:
        return {form.key: plan for form in self.plan_forms if (plan := form.plan())}

    def people(self) -> Pair[User] | Spread[User]:
        data = self.cleaned_data
        if data["who"] == "named":
            return Pair(data["first"], data["second"], data["third"])
        reviewers, third = list(data["reviewers"]), data["shared_third"]
        thirds = reviewers if third == SPREAD else [each for each in self.workers if str(each.pk) == third]
        return evenly(self.review, reviewers=reviewers, thirds=thirds)


class TeamForm(EditForm):
    """All of a reassignment but its reason, which a forecast does not need."""

    mode = forms.TypedChoiceField(
        choices=[(mode.value, MODES[mode]) for mode in Mode], coerce=Mode, widget=forms.RadioSelect
    )
    start_again = forms.BooleanField(
        label="Start again, from empty sheets", required=False, help_text="Everything entered so far is kept on record."
    )

    def __init__(self, data: QueryDict | None, *, assignment: Assignment) -> None:
        self.assignment = assignment
        seats = {"first": assignment.first_id, "second": assignment.second_id, "third": assignment.third_id}
        super().__init__(data, initial={"mode": assignment.mode, **seats, "seen": team_as_shown(assignment)})
        review = assignment.study.review
        self.fields["first"] = _person(review, FIRST, "Choose", required=True)
        self.fields["second"] = _person(review, SECOND, "Choose")
        self.fields["third"] = _person(review, "Third reviewer", "None")

    def clean(self) -> None:
        if "mode" in self.cleaned_data:
            _check_seats(self, takes_two=self.cleaned_data["mode"].takes_two)
        if not self.errors and self.team() == self.assignment.team and not self.cleaned_data["start_again"]:
            raise forms.ValidationError("Nothing is changed yet. Choose other people or another mode, or start again.")

    def team(self) -> Team:
        data = self.cleaned_data
        return Team(data["mode"], data["first"], data["second"] if data["mode"].takes_two else None, data["third"])


class ReassignForm(TeamForm):
    reason = reason_field(required=True, help_text="Shown in the study's history.")


class HandOverForm(forms.Form):
    alone = forms.BooleanField(
        label="Where nobody ticked can step in, the partner finishes alone",
        required=False,
        help_text="Those forms change to one reviewer, and the tables say so. "
        "A sheet that the partner has submitted becomes the agreed answers at once.",
    )
    reason = reason_field(required=True, help_text="Shown in each study's history.")

    def __init__(self, data: QueryDict | None, *, review: Review, person: User) -> None:
        super().__init__(data)
        self.fields["successors"] = SeveralOf(
            review.workers().exclude(pk=person.pk), error_messages=GONE | {"required": "Tick who takes the work on."}
        )
