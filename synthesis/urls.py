from django.urls import path

from synthesis.views import listing

app_name = "synthesis"
urlpatterns = [
    path("", listing.analyses, name="analyses"),
    path("<int:pk>/remove/", listing.remove, name="remove"),
    path("<int:pk>/restore/", listing.restore, name="restore"),
]
