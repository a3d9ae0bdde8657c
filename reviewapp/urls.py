from django.urls import include, path

from reviewapp import job_views, session_views, views
from reviewapp.examples import views as example_views

handler500 = "reviewapp.outage.server_error"

urlpatterns = [
    path("", views.home, name="home"),
    path("r/<slug:slug>/", views.overview, name="overview"),
    path("r/<slug:slug>/work/", views.my_work, name="my_work"),
    path("examples/add/", example_views.add_examples, name="add_examples"),
    path("r/<slug:slug>/practice-turn/", example_views.practice_turn, name="practice_turn"),
    path("session/", session_views.session, name="session"),
    path("jobs/<uuid:key>/", job_views.job, name="job"),
    path("accounts/", include("reviews.account_urls")),
    path("", include("notices.urls")),
    path("", include("reviews.urls")),
    path("r/<slug:slug>/records/", include("references.urls")),
    path("r/<slug:slug>/screening/", include("screening.urls")),
    path("r/<slug:slug>/forms/", include("designer.urls")),
    path("r/<slug:slug>/studies/authors/", include("correspondence.urls")),
    path("r/<slug:slug>/studies/import/", include("intake.urls")),
    path("r/<slug:slug>/", include("studies.urls")),
    path("r/<slug:slug>/", include("consensus.urls")),
    path("r/<slug:slug>/analyses/", include("synthesis.urls")),
    path("r/<slug:slug>/", include("writeup.urls")),
]

handler429 = "reviews.views.accounts.too_many"  # allauth looks for it here.
