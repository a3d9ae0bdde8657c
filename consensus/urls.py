from django.urls import path

from consensus.views import (
    agreed,
    answers,
    assign,
    decisions,
    history,
    outline,
    pasting,
    reconcile,
    rows,
    sheet,
    studies,
)
from consensus.views.choosing import choose
from consensus.views.paper import upload as upload_paper

app_name = "consensus"
urlpatterns = [
    path("studies/", studies.studies, name="studies"),
    path("studies/<int:pk>/", studies.study, name="study"),
    path("studies/<int:pk>/pdfs/", upload_paper, name="upload_paper"),
    path("studies/<int:pk>/outline/", outline.add, name="outline"),
    path("studies/<int:pk>/outline/start/", outline.start, name="start_outline"),
    path("studies/<int:pk>/outline/tests/", outline.add_tests, name="add_tests"),
    path("studies/evaluations/<int:pk>/", outline.edit, name="edit_evaluation"),
    path("studies/evaluations/<int:pk>/change/", outline.change, name="change_evaluation"),
    path("studies/disputes/<int:pk>/", outline.settle, name="settle_dispute"),
    path("studies/choose-forms/", choose, name="choose_forms"),
    path("studies/assign/", assign.assign, name="assign"),
    path("studies/forms/<int:pk>/reassign/", assign.reassign, name="reassign"),
    path("studies/hand-over/<int:pk>/", assign.hand_over, name="hand_over"),
    # Sheets
    path("studies/sheets/<int:pk>/", sheet.sheet, name="sheet"),
    path("studies/sheets/<int:pk>/submit/", sheet.submit, name="submit"),
    path("studies/sheets/<int:pk>/withdraw/", sheet.withdraw, name="withdraw"),
    path("studies/sheets/<int:pk>/save/", answers.save, name="save"),
    path("studies/sheets/<int:pk>/unfold/", answers.unfold, name="unfold"),
    path("studies/sheets/<int:pk>/not-reported/", answers.not_reported, name="not_reported"),
    path("studies/sheets/<int:pk>/copy/", answers.copy, name="copy"),
    path("studies/sheets/<int:pk>/rows/add/", rows.add_row, name="add_row"),
    path("studies/sheets/<int:pk>/rows/paste/", rows.paste_rows, name="paste_rows"),
    path("studies/sheets/<int:pk>/rows/table/", pasting.paste_table, name="paste_table"),
    # Reconciliation
    path("studies/rounds/<int:pk>/", reconcile.reconcile, name="reconcile"),
    path("studies/rounds/<int:pk>/same/", reconcile.same, name="same"),
    path("studies/rounds/<int:pk>/card/", reconcile.card, name="card"),
    path("studies/rounds/<int:pk>/decide/", decisions.decide, name="decide"),
    path("studies/rounds/<int:pk>/decide-many/", decisions.decide_many, name="decide_many"),
    path("studies/rounds/<int:pk>/comment/", decisions.comment, name="comment"),
    path("studies/rounds/<int:pk>/refer/", decisions.refer_the_rest, name="refer_the_rest"),
    path("studies/rounds/<int:pk>/sign-off/", decisions.sign_off, name="sign_off"),
    path("studies/rounds/<int:pk>/waive/", decisions.waive, name="waive"),
    path("studies/rounds/<int:pk>/cancel/", agreed.cancel_correction, name="cancel_correction"),
    # Agreed answers
    path("studies/forms/<int:pk>/", agreed.agreed, name="agreed"),
    path("studies/forms/<int:pk>/reopen/", agreed.reopen, name="reopen"),
    path("studies/forms/<int:pk>/history/", history.history, name="history"),
]
