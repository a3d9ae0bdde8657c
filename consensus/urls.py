from django.http import HttpResponse
from django.urls import path

app_name = "consensus"
urlpatterns = [
    path("studies/", lambda request, slug: HttpResponse(), name="studies"),
    path("studies/<int:pk>/", lambda request, slug, pk: HttpResponse(), name="study"),
]
