from django.urls import path

from studies.views import adding, editing, excluding, linking, predictors

app_name = "studies"
urlpatterns = [
    path("predictors/", predictors.predictors, name="predictors"),
    path("predictors/add/", predictors.add, name="add_predictors"),
    path("predictors/categorise/", predictors.categorise, name="categorise"),
    path("studies/add/", adding.add, name="add"),
    path("studies/paste/", adding.paste, name="paste"),
    path("studies/<int:pk>/edit/", editing.edit, name="edit"),
    path("studies/<int:pk>/exclude/", excluding.exclude, name="exclude"),
    path("studies/<int:pk>/include/", excluding.include, name="include"),
    path("studies/<int:pk>/remove/", excluding.remove, name="remove"),
    path("studies/<int:pk>/reports/add/", editing.report, name="add_report"),
    path("studies/<int:pk>/reports/join/", linking.join, name="join_report"),
    path("studies/<int:pk>/reports/<int:report_pk>/split/", linking.split, name="split_report"),
    path("studies/<int:pk>/reports/link/", editing.link, name="link_report"),
    path("studies/<int:pk>/reports/<int:report_pk>/", editing.report, name="edit_report"),
    path("studies/<int:pk>/reports/<int:report_pk>/unlink/", editing.unlink, name="unlink_report"),
]
