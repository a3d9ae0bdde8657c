from django.apps import AppConfig

from consensus.instrument import Instrument, register
from extraction import accuracy_checks, findings
from extraction.accuracy import ACCURACY
from extraction.charms import CHARMS
from extraction.checks import check
from extraction.remarks import derive


class ExtractionConfig(AppConfig):
    name = "extraction"

    def ready(self) -> None:
        summary = "What each prediction model is, how it was made and how well it performed."
        register(Instrument(CHARMS, "Extract", check, derive, summary=summary, is_usual=True))
        summary = "Each index test, its reference standard, and a 2×2 table for each cut-off."
        fillers = {"tables": ("Count a participant file…", "synthesis:participant_file")}
        rules = accuracy_checks.check, accuracy_checks.derive
        register(Instrument(ACCURACY, "Extract", *rules, summary=summary, fillers=fillers))
        summary = "Which predictors went with the outcome, or with one treatment doing better. It needs no model."
        register(Instrument(findings.FINDINGS, "Extract", findings.check, summary=summary))
