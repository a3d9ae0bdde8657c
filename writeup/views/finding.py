"""The material, export and format that an address names."""

from django.http import Http404
from django.shortcuts import get_object_or_404

from reviews.access import ReviewRequest
from reviews.posting import as_id
from writeup.catalogue import exports_of
from writeup.export import Export, Format
from writeup.material import Material


def find_material(request: ReviewRequest) -> Material:
    review, typed = request.member.review, request.GET.get("snapshot", "")
    return Material(review, get_object_or_404(review.snapshots, pk=as_id(typed)) if typed else None)


def find_export(material: Material, name: str) -> Export:
    if export := exports_of(material).get(name):
        return export
    raise Http404


def find_format(export: Export, extension: str) -> Format:
    if format := export.format(extension):
        return format
    raise Http404
