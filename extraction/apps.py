from django.apps import AppConfig

from consensus.instrument import Instrument, register
from extraction.charms import CHARMS
from extraction.checks import check
from extraction.remarks import derive


class ExtractionConfig(AppConfig):
    name = "extraction"

    def ready(self) -> None:
        register(Instrument(CHARMS, verb="Extract", check=check, derive=derive))
