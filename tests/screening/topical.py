"""Fictional records, of which every fifth is about a prediction model."""

import random

from screening.ranking.terms import Text
from tests.references.imports import words

MODELS = ["prognostic", "nomogram", "calibration", "validation", "discrimination", "predicting", "relapse"]
OTHERS = ["mice", "receptor", "cortex", "protein", "signalling", "neurons", "assay"]


def is_model(number):
    return number % 5 == 4


def text(number):
    rng, topic = random.Random(number), MODELS if is_model(number) else OTHERS
    return Text(*(" ".join([*rng.sample(topic, count), words(rng, 2 * count + 1)]) for count in (2, 4)))
