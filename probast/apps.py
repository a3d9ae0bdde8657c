from django.apps import AppConfig

from consensus.instrument import Instrument, register
from probast.definition import PROBAST
from probast.hints import FACTS, hints
from probast.rules import check, derive


class ProbastConfig(AppConfig):
    name = "probast"

    def ready(self) -> None:
        register(Instrument(PROBAST, "Appraise", check, derive, reads="charms", hints=hints, facts=FACTS))
