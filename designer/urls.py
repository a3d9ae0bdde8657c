from django.urls import path

from designer.views import editing, reading

app_name = "designer"
urlpatterns = [
    path("", reading.forms, name="forms"),
    path("<slug:key>/", reading.form, name="form"),
    path("<slug:key>/preview/", reading.preview, name="preview"),
    path("<slug:key>/versions/", reading.history, name="history"),
    path("<slug:key>/download/", reading.download, name="download"),
    path("<slug:key>/step/", editing.step, name="step"),
    path("<slug:key>/add-section/", editing.section, name="add_section"),
    path("<slug:key>/sections/<slug:section>/", editing.section, name="section"),
    path("<slug:key>/sections/<slug:section>/add-item/", editing.item, name="add_item"),
    path("<slug:key>/sections/<slug:section>/items/<slug:item>/", editing.item, name="item"),
    path("<slug:key>/copy/", editing.copy, name="copy"),
    path("<slug:key>/discard/", editing.discard, name="discard"),
    path("<slug:key>/publish/", editing.publish, name="publish"),
    path("<slug:key>/finish/", editing.finish, name="finish"),
]
