from django.urls import path

from writeup import views

app_name = "writeup"
urlpatterns = [path("tables/", views.tables, name="tables")]
