from django.urls import path
from django.views.generic import TemplateView

page = TemplateView.as_view(template_name="base.html")
app_name = "studies"
urlpatterns = [
    path("predictors/", page, name="predictors"),
    path("studies/add/", page, name="add"),
    path("studies/paste/", page, name="paste"),
    path("studies/<int:pk>/edit/", page, name="edit"),
]
