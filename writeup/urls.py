from django.urls import URLPattern

app_name = "writeup"
urlpatterns: list[URLPattern] = []
