from django.urls import path
from django.views.generic import TemplateView

page = TemplateView.as_view(template_name="base.html")
app_name = "reviews"
urlpatterns = [
    path("accounts/first/<token>/", page, name="first_account"),
    path("accounts/password/<int:pk>/<token>/", page, name="set_password"),
    path("reviews/new/", page, name="create"),
    path("r/<slug:slug>/protocol/", page, name="protocol"),
    path("r/<slug:slug>/team/", page, name="team"),
    path("r/<slug:slug>/history/", page, name="history"),
]
