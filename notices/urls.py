from django.urls import path

from notices import views

app_name = "notices"
urlpatterns = [
    path("notices/", views.inbox, name="inbox"),
    path("notices/read/", views.read, name="read"),
    path("notices/mail/", views.pace, name="pace"),
    path("notices/stop/<str:token>/", views.stop, name="stop"),
    path("r/<slug:slug>/due-dates/", views.due_dates, name="due_dates"),
]
