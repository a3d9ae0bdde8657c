from django.urls import path, register_converter

from screening.rules import Stage
from screening.views import (
    agreement,
    assigning,
    cases,
    discovery,
    elsewhere,
    flow,
    full_texts,
    lists,
    overview,
    pilot,
    protocol,
    screen,
)


class _StageConverter:
    regex = "|".join(Stage)
    to_python = staticmethod(Stage)
    to_url = staticmethod(str)


register_converter(_StageConverter, "stage")

app_name = "screening"
urlpatterns = [
    path("", overview.overview, name="overview"),
    path("criteria/", protocol.protocol, name="protocol"),
    path("criteria/edit/", protocol.criteria, name="criteria"),
    path("criteria/reasons/", protocol.reasons, name="reasons"),
    path("elsewhere/", elsewhere.files, name="elsewhere"),
    path("elsewhere/<int:pk>/", elsewhere.file, name="elsewhere_file"),
    path("prisma/", flow.diagram, name="flow"),
    path("prisma/counts/", flow.counts, name="flow_counts"),
    path("prisma/<slug:arm>/<slug:name>/", flow.box, name="flow_box"),
    path("found/", discovery.discovery, name="discovery"),
    path("conflicts/", lists.conflicts, name="conflicts"),
    path("pdfs/", full_texts.full_texts, name="full_texts"),
    path("pdfs/upload/", full_texts.upload, name="upload_pdfs"),
    path("pdfs/match/", full_texts.match_again, name="match_pdfs"),
    path("pdfs/<int:pk>/", full_texts.document, name="document"),
    path("cases/<int:pk>/", cases.case, name="case"),
    path("<stage:stage>/", screen.screen, name="screen"),
    path("<stage:stage>/turn/", screen.turn, name="turn"),
    path("agreement/", agreement.agreement, name="agreement"),
    path("<stage:stage>/assign/", assigning.assign, name="assign"),
    path("<stage:stage>/pilot/", pilot.pilot, name="pilot"),
    path("<stage:stage>/pilot/end/", pilot.end, name="end_pilot"),
    path("<stage:stage>/rules/", protocol.rules, name="rules"),
    path("<stage:stage>/records/", lists.records, name="records"),
]
