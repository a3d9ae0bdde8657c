"""A fictional review of any size, with varied ratings, answers and C-statistics."""

from random import Random

from consensus.agreed_types import AgreedPart
from consensus.frame import asked
from probast.definition import PROBAST
from tests.writeup.agreed import VAL, evaluation, extracted, review, study, values


def c_row(value, stage="apparent", **more):
    return {"measure": "c_statistic", "measure_stage": stage, "measure_value": value, **more}


def rated_review(size, model="Score", form=PROBAST):
    random = Random(size)

    def one(kind, name):
        items = [item for item in form.items_for(kind) if not item.optional and random.random() < 0.95]
        answers = {item.key: random.choice(item.options).code for item in items}
        rated = {form.key: AgreedPart(asked(form, kind, values(form, **answers)))}
        c = random.uniform(0.55, 0.9)
        limits = {"measure_lower": f"{c - 0.08:.2f}", "measure_upper": f"{c + 0.07:.2f}"}
        stage = "external" if kind is VAL else random.choice(["apparent", "internal"])
        row = c_row(f"{c:.2f}", stage, **(limits if random.random() < 0.7 else {}))
        return evaluation(kind, name, charms=extracted(row), **rated)

    evaluations = [one(form.kinds[-1 if n % 3 == 2 else 0], f"{model} {n}") for n in range(size)]
    data = review(*(study(f"Møller-{n // 3} 2020", *evaluations[n : n + 3]) for n in range(0, size, 3)))
    data.forms = {"charms": data.forms["charms"], form.key: form}
    return data
