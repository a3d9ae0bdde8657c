"""Analyses of test accuracy."""

from reviews.models import Review
from studies.models import Evaluation
from synthesis.accuracy.changes import leave_out
from synthesis.accuracy.reading import agreed_for
from synthesis.accuracy.spec import accuracy_spec
from tests.acceptance.rules import MEMBERS, WORKERS, Rule
from tests.synthesis.accuracy.made import COUNTS, saved_analysis


def rules(scene):
    review = Review.objects.create(slug="test-accuracy", title="A fictional review of test accuracy")
    for each in scene.review.members.all():
        review.members.create(user=each.user, role=each.role, retired_at=each.retired_at)
    analysis = saved_analysis(review, scene.cast.lead, COUNTS[:3])
    back, out = (str(each.pk) for each in Evaluation.objects.filter(study__review=review)[:2])
    leave_out(analysis, agreed_for(review), version=1, row=back, reason="Children", by=scene.cast.lead)
    at, seen = [review.slug, analysis.pk], {"version": analysis.version}
    settings = seen | {"title": "Mood-9", "least_to_pool": 3, "least_in_group": 4}
    return [
        Rule("synthesis:accuracy", at, MEMBERS, queries=["", "cutoff=12"]),
        Rule(
            "synthesis:accuracy_start", [review.slug], write=WORKERS, data={"test": accuracy_spec(analysis.spec).test}
        ),
        Rule("synthesis:accuracy_settings", at, WORKERS, WORKERS, settings),
        Rule("synthesis:accuracy_leave_out", at, write=WORKERS, data=seen | {"row": out, "reason": "Inpatients only"}),
        Rule("synthesis:accuracy_put_back", at, write=WORKERS, data=seen | {"row": back}),
    ]
