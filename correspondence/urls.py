from django.urls import path

from correspondence import views

app_name = "correspondence"
urlpatterns = [
    path("", views.contacts, name="contacts"),
    path("study/<int:pk>/", views.study, name="study"),
    path("report/<int:pk>/", views.report, name="report"),
    path("mark/sheet/<int:pk>/", views.mark_on_sheet, name="mark_on_sheet"),
    path("mark/form/<int:pk>/", views.mark_for_team, name="mark_for_team"),
    path("mark/case/<int:pk>/", views.mark_report, name="mark_report"),
]
