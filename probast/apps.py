from django.apps import AppConfig

from consensus.instrument import Instrument, register
from probast.definition import PROBAST
from probast.hints import FACTS, hints
from probast.probast_ai import PROBAST_AI
from probast.quadas2 import QUADAS2
from probast.rules import check, derive


class ProbastConfig(AppConfig):
    name = "probast"

    def ready(self) -> None:
        summary = "Risk of bias and applicability of each model's development and validations."
        register(Instrument(PROBAST, "Appraise", check, derive, "charms", hints, FACTS, summary, is_usual=True))
        register(Instrument(PROBAST_AI, "Appraise", summary="Quality of development, and risk of bias in evaluation."))
        register(Instrument(QUADAS2, "Appraise", summary="Risk of bias and applicability of test accuracy studies."))
