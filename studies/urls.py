from django.urls import path

from studies.views import adding, codebook, editing, excluding, linking, predictors

app_name = "studies"
urlpatterns = [
    path("predictors/", predictors.predictors, name="predictors"),
    path("predictors/add/", predictors.add, name="add_predictors"),
    path("predictors/categorise/", predictors.categorise, name="categorise"),
    path("predictors/construct/", predictors.put_in_construct, name="put_in_construct"),
    path("predictors/merge/", predictors.merge, name="merge_predictors"),
    path("predictors/unmerge/", predictors.unmerge, name="unmerge_predictors"),
    path("predictors/alike/", predictors.alike, name="alike_predictors"),
    path("predictors/alike/different/", predictors.keep_apart, name="keep_predictors_apart"),
    path("predictors/codebook/", codebook.codebook, name="codebook"),
    path("predictors/codebook/categorise/", codebook.categorise, name="categorise_constructs"),
    path("predictors/codebook/<slug:kind>/<int:pk>/", codebook.define, name="define"),
    path("predictors/codebook/<slug:kind>/<int:pk>/remove/", codebook.remove, name="remove_definition"),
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
