from django.apps import AppConfig

from consensus.instrument import Instrument, register
from probast.definition import PROBAST
from probast.hints import FACTS, hints
from probast.rules import check, derive


class ProbastConfig(AppConfig):
    name = "probast"

    def ready(self) -> None:
        summary = "Risk of bias and applicability of each model's development and validations."
        register(Instrument(PROBAST, "Appraise", check, derive, "charms", hints, FACTS, summary, is_usual=True))
