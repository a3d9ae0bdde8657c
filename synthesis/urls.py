from django.urls import path

from synthesis.calculator.views import calculator, calculators
from synthesis.participants.views import participant_file
from synthesis.views import listing

app_name = "synthesis"
urlpatterns = [
    path("calculators/", calculators, name="calculators"),
    path("calculators/<int:pk>/", calculator, name="calculator"),
    path("sheets/<int:pk>/participant-file/<int:evaluation>/", participant_file, name="participant_file"),
    path("", listing.analyses, name="analyses"),
    path("<int:pk>/remove/", listing.remove, name="remove"),
    path("<int:pk>/restore/", listing.restore, name="restore"),
]
