from django import template
from django.db.models import QuerySet, prefetch_related_objects

from references.models import Report

register = template.Library()


@register.filter
def with_documents(reports: QuerySet[Report]) -> list[Report]:
    """One query for the PDFs of them all."""
    found = list(reports)
    prefetch_related_objects(found, "documents")
    return found
