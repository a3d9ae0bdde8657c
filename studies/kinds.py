from enum import StrEnum


class EvaluationKind(StrEnum):
    DEVELOPMENT = "development"
    VALIDATION = "validation"
    ACCURACY = "accuracy"  # Of an index test, whose name stands where a model's would.

    @property
    def label(self) -> str:
        return self.capitalize()


OF_MODELS = (EvaluationKind.DEVELOPMENT, EvaluationKind.VALIDATION)
