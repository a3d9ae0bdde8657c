from functools import partial

from django.apps import AppConfig

from consensus.definition import Form
from consensus.instrument import Instrument, register
from extraction.charms import CHARMS
from probast.appraisal import Appraisal
from probast.hints import FACTS, HINTED, hints
from probast.rules import check, derive
from probast.tools import TOOLS, USUAL


def _instrument(form: Form) -> Instrument:
    appraisal = Appraisal(form)
    return Instrument(
        form,
        "Appraise",
        partial(check, appraisal),
        partial(derive, appraisal),
        CHARMS.key if form.key in HINTED else "",
        partial(hints, form),
        FACTS,
        appraisal.tool.summary,
        is_usual=appraisal.tool is USUAL,
        tailor=_instrument,
    )


class ProbastConfig(AppConfig):
    name = "probast"

    def ready(self) -> None:
        for tool in TOOLS.values():
            register(_instrument(tool.form))
