"""The Celery application, whose one task runs a job."""

from celery import Celery

from reviews import jobs

app = Celery("concord")
app.config_from_object("django.conf:settings", namespace="CELERY")
run_job = app.task(jobs.run_job, name="run_job")
