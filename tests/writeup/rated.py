"""A fictional review of any size, with varied ratings, answers and C-statistics."""

from random import Random

from consensus.agreed_types import AgreedPart
from probast.definition import PROBAST
from tests.writeup.agreed import DEV, VAL, evaluation, extracted, review, study, values


def c_row(value, stage="apparent", **more):
    return {"measure": "c_statistic", "measure_stage": stage, "measure_value": value, **more}


def rated_review(size, model="Score"):
    random = Random(size)

    def one(kind, name):
        asked = [item for item in PROBAST.items_for(kind) if not item.optional and random.random() < 0.95]
        answers = {item.key: random.choice(item.options).code for item in asked}
        c = random.uniform(0.55, 0.9)
        limits = {"measure_lower": f"{c - 0.08:.2f}", "measure_upper": f"{c + 0.07:.2f}"}
        stage = "external" if kind is VAL else random.choice(["apparent", "internal"])
        row = c_row(f"{c:.2f}", stage, **(limits if random.random() < 0.7 else {}))
        return evaluation(kind, name, probast=AgreedPart(values(PROBAST, **answers)), charms=extracted(row))

    evaluations = [one(VAL if n % 3 == 2 else DEV, f"{model} {n}") for n in range(size)]
    return review(*(study(f"Møller-{n // 3} 2020", *evaluations[n : n + 3]) for n in range(0, size, 3)))
