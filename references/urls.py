from django.urls import path

from references.views import documents, duplicates, pages, records, searches

app_name = "references"
urlpatterns = [
    path("", records.records, name="records"),
    path("download/", records.download, name="download"),
    path("merge/", records.merge, name="merge"),
    path("<int:pk>/", records.record, name="record"),
    path("<int:pk>/separate/", records.separate, name="separate"),
    path("type/", searches.type_record, name="type"),
    path("searches/", searches.searches, name="searches"),
    path("searches/upload/", searches.upload, name="upload"),
    path("searches/<int:pk>/", searches.edit, name="search"),
    path("searches/<int:pk>/details/", searches.keep_details, name="details"),
    path("searches/<int:pk>/columns/", searches.columns, name="columns"),
    path("searches/<int:pk>/discard/", searches.discard, name="discard"),
    path("searches/<int:pk>/undo/", searches.undo, name="undo"),
    path("pdfs/<int:pk>/", documents.pdf, name="pdf"),
    path("pdfs/<int:pk>/sizes/", pages.sizes, name="pdf_sizes"),
    path("pdfs/<int:pk>/words/", pages.words, name="pdf_words"),
    path("pdfs/<int:pk>/pages/<int:number>/<int:width>/", pages.image, name="pdf_page"),
    path("reports/<int:pk>/pdfs/", documents.upload, name="upload_pdf"),
    path("duplicates/", duplicates.queue, name="duplicates"),
    path("duplicates/<int:pk>/", duplicates.decide, name="decide"),
]
