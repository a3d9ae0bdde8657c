from django.apps import AppConfig

from consensus.instrument import Instrument, register
from probast.definition import PROBAST
from probast.rules import check, derive


class ProbastConfig(AppConfig):
    name = "probast"

    def ready(self) -> None:
        register(Instrument(PROBAST, "Appraise", check, derive, reads="charms"))
