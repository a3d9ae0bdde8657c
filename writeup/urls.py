from django.urls import path

from writeup.views import downloads, layouts, minimum, snapshots, tables

app_name = "writeup"
urlpatterns = [
    path("tables/", tables.tables, name="tables"),
    path("tables/archive/", downloads.make_archive, name="make_archive"),
    path("tables/archive/<int:pk>/", downloads.archive, name="archive"),
    path("tables/deposit/", downloads.make_deposit, name="make_deposit"),
    path("tables/snapshots/", snapshots.take, name="take_snapshot"),
    path("tables/snapshots/<int:pk>/", snapshots.changes, name="changes"),
    path("tables/reviewers/<int:author>.<slug:extension>", downloads.download_own, name="download_own"),
    path("tables/<slug:name>/layout/", layouts.layout, name="layout"),
    path("tables/<slug:name>/minimum/", minimum.minimum, name="minimum"),
    path("tables/<slug:name>/", tables.table, name="table"),
    path("tables/<slug:name>.<slug:extension>", downloads.download, name="download"),
]
