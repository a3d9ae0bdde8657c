"""The Celery application, whose one task runs a job."""

from celery import Celery

from reviews import jobs

# Celery's Django fix-up is left out: it puts the current folder first on sys.path, wherever `concord` is run.
app = Celery("concord", fixups=[])
app.config_from_object("django.conf:settings", namespace="CELERY")
run_job = app.task(jobs.run_job, name="run_job")
