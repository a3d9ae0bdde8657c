from django.db import models

from reviews.models import Review, User
from screening.rules import Stage

USUAL_REASONS = ("Wrong population", "Not a prediction model", "Wrong outcome", "Wrong study design")


class Criteria(models.Model):
    review = models.OneToOneField(Review, models.CASCADE, related_name="+")
    inclusion = models.TextField("inclusion criteria", blank=True)
    include_words = models.TextField("keywords for inclusion", blank=True)
    exclude_words = models.TextField("keywords for exclusion", blank=True)

    def __str__(self) -> str:
        return "the criteria"

    @classmethod
    def of(cls, review: Review) -> "Criteria":
        """Not saved, until a lead first writes them."""
        return cls.objects.filter(review=review).first() or cls(review=review)


class ReasonQuerySet(models.QuerySet["Reason"]):
    def current(self) -> "ReasonQuerySet":
        return self.filter(is_retired=False)


class Reason(models.Model):
    """A reason to exclude a full text. Where several apply, the earliest is given."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="reasons")
    label = models.CharField(max_length=200)
    position = models.PositiveIntegerField()
    is_retired = models.BooleanField(default=False)

    objects = ReasonQuerySet.as_manager()

    class Meta:
        ordering = ["position", "pk"]

    def __str__(self) -> str:
        return self.label


class Plan(models.Model):
    """How one stage of a review is screened, and by whom."""

    class Votes(models.TextChoices):
        TWO = "two", "Two votes"
        ONE = "one", "One vote"
        SAMPLE = "sample", "One vote, and a second on a random share"

    class Conflicts(models.TextChoices):
        DISCUSS = "discuss", "The pair settles it, or refers it"
        EITHER = "either", "It goes forward if either reviewer included it"

    class Scheme(models.TextChoices):
        ANY = "any", "Any two"
        PAIRS = "pairs", "Fixed pairs"
        ANCHOR = "anchor", "One person on everything"
        EVEN = "even", "Everyone with everyone"

    review = models.ForeignKey(Review, models.CASCADE, related_name="screening_plans")
    stage = models.CharField(max_length=10, choices=[(each.value, each.label) for each in Stage])
    votes = models.CharField(max_length=10, choices=Votes, default=Votes.TWO)
    percent = models.PositiveSmallIntegerField("share with a second vote", default=20)
    conflicts = models.CharField(max_length=10, choices=Conflicts, default=Conflicts.DISCUSS)
    ranks = models.BooleanField("likely includes first", default=False)

    scheme = models.CharField(max_length=10, choices=Scheme, default=Scheme.ANY)
    teams = models.JSONField(default=list, help_text="`dealing.Team`s. With any two: who may screen, or none for all.")
    dealt = models.JSONField(default=list, help_text="What each team and person has been dealt under this plan.")
    third = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["stage"]
        constraints = [models.UniqueConstraint(fields=["review", "stage"], name="one_plan_a_stage")]

    def __str__(self) -> str:
        return self.kind.label

    @classmethod
    def of(cls, review: Review, stage: Stage) -> "Plan":
        """Not saved, until the review has records or a lead changes it."""
        return review.screening_plans.filter(stage=stage).first() or cls(review=review, stage=stage)

    @classmethod
    def stored(cls, review: Review, stage: Stage) -> "Plan":
        """The first plan brings the usual reasons, so that a full text can be excluded with no set-up."""
        plan, is_new = review.screening_plans.get_or_create(stage=stage)
        if is_new and not review.reasons.exists():
            for position, label in enumerate(USUAL_REASONS):
                review.reasons.create(label=label, position=position)
        return plan

    @property
    def kind(self) -> Stage:
        return Stage(self.stage)

    def votes_for(self, lot: float) -> int:
        return 1 + (self.votes == Plan.Votes.TWO or (self.votes == Plan.Votes.SAMPLE and lot * 100 < self.percent))
