from django.apps import AppConfig

from consensus.instrument import Instrument, register
from extraction.charms import CHARMS
from extraction.checks import check
from extraction.remarks import derive


class ExtractionConfig(AppConfig):
    name = "extraction"

    def ready(self) -> None:
        summary = "What each prediction model is, how it was made and how well it performed."
        register(Instrument(CHARMS, "Extract", check, derive, summary=summary, is_usual=True))
