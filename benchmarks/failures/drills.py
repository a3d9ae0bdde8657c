"""Each drill causes one failure, raises `Failed` unless Concord bears it, and says what it saw."""

from collections.abc import Callable
from contextlib import ExitStack
from time import monotonic, sleep

import httpx
from django.db import connection

from benchmarks.failures.disk import filled, nearly_filled, shrink_log
from benchmarks.failures.scene import Scene, check_all_or_nothing, finish, require, under_way, wait_until
from reviews.disk import DISK_FULL
from reviews.models import Job
from screening.models import Case

OUTAGE_SECONDS = 3


def kill_web_during_saves(scene: Scene) -> str:
    before = scene.confirmed
    with scene.saving() as errors:
        for _ in range(3):
            scene.site.kill_web()
            scene.wait_for_saves()
    return _saves(scene, before, errors)


def kill_worker_while_storing_records(scene: Scene) -> str:
    job = under_way(scene.start_import())
    scene.site.kill_worker()
    check_all_or_nothing(job)
    return _resumed(job, scene.check_import)


def kill_worker_while_preparing_screening(scene: Scene) -> str:
    job = scene.start_import()
    wait_until(Case.objects.filter(plan__review=job.review).exists, "the first records to screen")
    scene.site.kill_worker()
    return _resumed(job, scene.check_import)


def kill_worker_during_export(scene: Scene) -> str:
    job = under_way(scene.start_export())
    scene.site.kill_worker()
    return _resumed(job, scene.check_export)


def stop_redis(scene: Scene) -> str:
    before = scene.confirmed
    with scene.saving() as errors, scene.site.without("redis"):
        scene.wait_for_saves()
        for reviewer in scene.reviewers:
            reviewer.open_a_page()
        job = scene.upload(scene.new_review())
    require(not errors, f"Saving met {errors[:1]}.")
    finish(job)
    return f"{_saves(scene, before, errors)}; an upload made meanwhile was read afterwards"


def restart_postgresql_during_saves(scene: Scene) -> str:
    before = scene.confirmed
    with scene.saving() as errors:
        _restart_postgresql(scene)
    statuses = {each.response.status_code for each in errors if isinstance(each, httpx.HTTPStatusError)}
    require(httpx.codes.INTERNAL_SERVER_ERROR not in statuses, "A save met an unexpected error.")
    return _saves(scene, before, errors)


def restart_postgresql_during_import(scene: Scene) -> str:
    job = under_way(scene.start_import())
    _restart_postgresql(scene)
    return _resumed(job, scene.check_import)


def fill_disk_during_saves(scene: Scene) -> str:
    before = scene.confirmed
    shrink_log()
    with scene.saving() as errors, filled(scene.site.data):
        if connection.vendor == "sqlite":
            wait_until(lambda: len(errors) >= 20, "saves to be refused")
        else:
            scene.wait_for_saves()
        for reviewer in scene.reviewers:
            reviewer.open_a_page()
    for error in errors:
        require(_names_the_disk(error), f"A save met {error!r}.")
    return _saves(scene, before, errors)


def fill_disk_before_upload(scene: Scene) -> str:
    review, files, refusal = scene.new_review(), scene.stored_files(), None
    with filled(scene.site.data):
        try:
            scene.upload(review)
        except httpx.HTTPError as error:
            refusal = error
    require(_names_the_disk(refusal), f"The upload met {refusal!r}.")
    require(scene.stored_files() == files and not review.searches.exists(), "Part of the upload was kept.")
    finish(scene.upload(review))
    return "Refused with the cause, nothing kept, accepted afterwards"


def fill_disk_during_import(scene: Scene) -> str:
    shrink_log()
    with nearly_filled(scene.site.data), ExitStack() as full:
        job = under_way(scene.start_import())
        full.enter_context(filled(scene.site.data))
        if connection.vendor != "sqlite":
            scene.check_import(job)
            return "Finished regardless, since it writes only to PostgreSQL"
        sleep(OUTAGE_SECONDS)
        require(DISK_FULL in scene.lead.get(job.get_absolute_url()).text, "The job's page does not name the cause.")
        check_all_or_nothing(job)
    return f"Its page named the cause. {_resumed(job, scene.check_import, attempts=1)}"


def fill_disk_during_export(scene: Scene) -> str:
    job, files = under_way(scene.start_export()), scene.stored_files()
    with filled(scene.site.data):
        if connection.vendor == "sqlite":
            sleep(OUTAGE_SECONDS)
        else:
            wait_until(Job.objects.filter(pk=job.pk, message__contains=DISK_FULL).exists, "the disk to stop the job")
        require(DISK_FULL in scene.lead.get(job.get_absolute_url()).text, "The job's page does not name the cause.")
        require(scene.stored_files() == files, "Part of the archive was kept.")
    return f"Its page named the cause. {_resumed(job, scene.check_export, attempts=1)}"


def _restart_postgresql(scene: Scene) -> None:
    with scene.site.without("postgres"):
        sleep(OUTAGE_SECONDS)
    connection.close()


def _names_the_disk(error: httpx.HTTPError | None) -> bool:
    return isinstance(error, httpx.HTTPStatusError) and DISK_FULL in error.response.text


def _saves(scene: Scene, before: int, errors: list[httpx.HTTPError]) -> str:
    return f"{scene.confirmed - before:,} saves and votes confirmed, none lost, {len(errors):,} not accepted"


def _resumed(job: Job, check: Callable[[Job], None], attempts: int = 2) -> str:
    start = monotonic()
    check(job)
    require(job.attempts >= attempts, "The job had ended before the failure, so nothing was shown.")
    return f"Whole, {monotonic() - start:.0f} s later"
