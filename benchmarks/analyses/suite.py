"""The pages of analyses of performance in the large review, over HTTP."""

from collections.abc import Iterator
from functools import partial

from django.urls import reverse

from benchmarks.driving import signed_in
from benchmarks.figures import Figure, timed
from benchmarks.review.suite import large_review
from synthesis.models import Analysis
from synthesis.results import analyse
from synthesis.rows_reading import material_for
from synthesis.saving import create_analysis, remove_analysis
from synthesis.spec import Spec
from tests.installation import Installation

PAGE_MS = 500
SPECS = {"its plots": Spec(), "its plots and three moderators": Spec(moderators=("risk", "size", "predictors"))}


def run(installation: Installation, scale: int) -> Iterator[Figure]:
    cast, _ = large_review(scale)
    review, target = cast.review, PAGE_MS * scale
    with installation.serving(), signed_in(installation, cast.lead) as lead:
        for name, spec in SPECS.items():
            analysis = create_analysis(review, title=name, kind=Analysis.Kind.PERFORMANCE, spec=spec, by=cast.lead)
            data, vocabulary = material_for(review, spec.moderators)
            rows = len(analyse(data, spec, vocabulary).used)
            load = partial(lead.get, analysis.get_absolute_url())
            yield timed(f"An analysis of {rows} rows, with {name}", target, load)
            remove_analysis(analysis, by=cast.lead)  # The other suites share this review.
        for name, view in {
            "The list of analyses, with suggestions": "analyses",
            "A new analysis's form": "add",
        }.items():
            yield timed(name, target, partial(lead.get, reverse(f"synthesis:{view}", args=[review.slug])))
