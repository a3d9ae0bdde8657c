from screening.models.cases import Case, Seat, Step
from screening.models.flows import FlowSettings
from screening.models.protocol import Criteria, Plan, Reason
from screening.models.rankings import Ranking

__all__ = ["Case", "Criteria", "FlowSettings", "Plan", "Ranking", "Reason", "Seat", "Step"]
