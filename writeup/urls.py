from django.urls import path

from writeup import views

app_name = "writeup"
urlpatterns = [
    path("tables/", views.tables, name="tables"),
    path("tables/<slug:name>/", views.table, name="table"),
    path("tables/<slug:name>.<slug:extension>", views.download, name="download"),
    path("tables/reviewers/<int:author>.<slug:extension>", views.download_own, name="download_own"),
]
