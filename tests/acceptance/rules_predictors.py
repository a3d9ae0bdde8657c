"""Merging and sorting predictors, and the codebook."""

import json

from tests.acceptance.rules import MEMBERS, WORKERS, Rule


def rules(scene):
    review, slug = scene.review, scene.review.slug
    category, _ = review.categories.get_or_create(name="Habits", key="habits")
    construct, _ = review.constructs.get_or_create(name="Tobacco", key="tobacco")
    first, second = (review.predictors.get_or_create(name=each, key=each)[0] for each in ("smoker", "smokers"))
    synonym, _ = review.predictors.get_or_create(name="smokes", key="smokes", merged_into=first)
    pair = {"predictors": [first.pk, second.pk]}
    defined = {"definition": "Any use", "seen": json.dumps({"definition": ""})}
    moved = {"constructs": construct.pk, "category": "Habits"}
    return [
        Rule("studies:predictors", [slug], MEMBERS, queries=["q=smok&show=merged"]),
        Rule("studies:put_in_construct", [slug], write=WORKERS, data=pair | {"construct": "Tobacco"}),
        Rule("studies:merge_predictors", [slug], write=WORKERS, data=pair | {"name": "Smoking"}),
        Rule("studies:unmerge_predictors", [slug], write=WORKERS, data={"predictors": synonym.pk}),
        Rule("studies:alike_predictors", [slug], MEMBERS),
        Rule("studies:keep_predictors_apart", [slug], write=WORKERS, data=pair),
        Rule("studies:codebook", [slug], MEMBERS),
        Rule("studies:categorise_constructs", [slug], write=WORKERS, data=moved),
        Rule("studies:define", [slug, "category", category], WORKERS, WORKERS, defined | {"name": "Habits"}),
        Rule("studies:define", [slug, "construct", construct], WORKERS, WORKERS, defined | {"name": "Tobacco"}),
        Rule("studies:remove_definition", [slug, "construct", construct], write=WORKERS),
    ]
