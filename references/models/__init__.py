from references.models.records import Doubt, Record
from references.models.reports import Report
from references.models.searches import Arm, Search

__all__ = ["Arm", "Doubt", "Record", "Report", "Search"]
