from consensus.models.assignments import Assignment, FormPlan, FormVersion, Round
from consensus.models.decisions import Comment, Decision, Dispute
from consensus.models.sheets import Answer, Row, Sheet

__all__ = [
    "Answer",
    "Assignment",
    "Comment",
    "Decision",
    "Dispute",
    "FormPlan",
    "FormVersion",
    "Round",
    "Row",
    "Sheet",
]
