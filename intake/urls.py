from django.urls import path

from intake import views

app_name = "intake"
urlpatterns = [
    path("", views.uploads, name="uploads"),
    path("<uuid:key>/", views.upload, name="upload"),
    path("<uuid:key>/correct/", views.correct, name="correct"),
    path("<uuid:key>/confirm/", views.confirm, name="confirm"),
    path("<uuid:key>/discard/", views.discard, name="discard"),
]
