from enum import StrEnum


class EvaluationKind(StrEnum):
    DEVELOPMENT = "development"
    VALIDATION = "validation"

    @property
    def label(self) -> str:
        return self.capitalize()
