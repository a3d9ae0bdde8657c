from django.http import HttpResponse
from django.urls import path

app_name = "consensus"
urlpatterns = [
    path("studies/", lambda request, slug: HttpResponse(), name="studies"),
    path("studies/<int:pk>/", lambda request, slug, pk: HttpResponse(), name="study"),
    path("studies/assign/", lambda request, slug: HttpResponse(), name="assign"),
    # Sheets
    path("studies/sheets/<int:pk>/", lambda request, slug, pk: HttpResponse(), name="sheet"),
    # Reconciliation
    path("studies/rounds/<int:pk>/", lambda request, slug, pk: HttpResponse(), name="reconcile"),
    path("studies/forms/<int:pk>/", lambda request, slug, pk: HttpResponse(), name="agreed"),
    path("studies/forms/<int:pk>/history/", lambda request, slug, pk: HttpResponse(), name="history"),
]
