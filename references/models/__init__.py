from references.models.documents import Document
from references.models.records import Doubt, Record
from references.models.reports import Report
from references.models.searches import Arm, Search

__all__ = ["Arm", "Document", "Doubt", "Record", "Report", "Search"]
