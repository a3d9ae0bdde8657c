from typing import Any

from django import template

from consensus.definition import Form
from consensus.instrument import INSTRUMENTS
from consensus.search_terms import terms_by_item
from consensus.views.paper import files_of
from references.documents import MAX_PDF_BYTES
from studies.models import Study

register = template.Library()


@register.inclusion_tag("consensus/_paper.html", takes_context=True)
def paper_pane(
    context: template.Context, study: Study, form: Form | None = None, *, quotes: bool = False
) -> dict[str, Any]:
    """Given the form that is being worked on, it is open unless the reviewer has hidden it."""
    instrument = INSTRUMENTS.get(form.key) if form else None
    return {
        "study": study,
        "documents": files_of(study),
        "terms": terms_by_item(form, instrument.form if instrument else form) if form else {},
        "stays_open": form is not None,
        "quotes": quotes,
        "can_upload": context["request"].member.can_work and not study.excluded_at,
        "limit": str(MAX_PDF_BYTES),
    }
