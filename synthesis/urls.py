from django.urls import path

from synthesis.accuracy import views as accuracy
from synthesis.calculator.views import calculator, calculators
from synthesis.participants.views import participant_file
from synthesis.views import listing, performance, performance_editing

app_name = "synthesis"
urlpatterns = [
    path("accuracy/", accuracy.start, name="accuracy_start"),
    path("accuracy/<int:pk>/", accuracy.accuracy, name="accuracy"),
    path("accuracy/<int:pk>/settings/", accuracy.settings, name="accuracy_settings"),
    path("accuracy/<int:pk>/leave-out/", accuracy.leave_out, name="accuracy_leave_out"),
    path("accuracy/<int:pk>/put-back/", accuracy.put_back, name="accuracy_put_back"),
    path("calculators/", calculators, name="calculators"),
    path("calculators/<int:pk>/", calculator, name="calculator"),
    path("sheets/<int:pk>/participant-file/<int:evaluation>/", participant_file, name="participant_file"),
    path("", listing.analyses, name="analyses"),
    path("new/", performance_editing.add, name="add"),
    path("<int:pk>/", performance.performance, name="performance"),
    path("<int:pk>/settings/", performance_editing.settings, name="performance_settings"),
    path("<int:pk>/rows/", performance_editing.choose_rows, name="choose_rows"),
    path("<int:pk>/moderators/", performance_editing.choose_moderators, name="choose_moderators"),
    path("<int:pk>/remove/", listing.remove, name="remove"),
    path("<int:pk>/restore/", listing.restore, name="restore"),
]
