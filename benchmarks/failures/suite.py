"""Failure drills: processes killed, services stopped and the disk filled, in the middle of real work."""

import httpx

from benchmarks.failures import drills
from benchmarks.failures.disk import small_disk
from benchmarks.failures.scene import Failed, Scene
from benchmarks.review.suite import large_review
from benchmarks.sites import Site

ANYWHERE = {
    "Web process killed three times during saves": drills.kill_web_during_saves,
    "Worker killed while an import stores records": drills.kill_worker_while_storing_records,
    "Worker killed while an import prepares screening": drills.kill_worker_while_preparing_screening,
    "Worker killed during an export": drills.kill_worker_during_export,
}
WITH_SERVICES = {
    "Redis stopped during saves and an upload": drills.stop_redis,
    "PostgreSQL restarted during saves": drills.restart_postgresql_during_saves,
    "PostgreSQL restarted during an import": drills.restart_postgresql_during_import,
}
ON_A_SMALL_DISK = {
    "Disk full during saves": drills.fill_disk_during_saves,
    "Disk full before an upload": drills.fill_disk_before_upload,
    "Disk full during an import": drills.fill_disk_during_import,
    "Disk full during an export": drills.fill_disk_during_export,
}
_ROW = "| {:<48} | {:<7} | {} |"


def run(site: Site, scale: int, *, only: str) -> None:
    scene, results = Scene(site, large_review(scale)[0]), []
    chosen = ANYWHERE | (WITH_SERVICES if site.has_services else {}) | ON_A_SMALL_DISK
    if not (chosen := {name: drill for name, drill in chosen.items() if only.lower() in name.lower()}):
        raise SystemExit(f"No drill on this setup has “{only}” in its name.")
    print(_ROW.format("Failure", "Result", "What was seen"), _ROW.format("-" * 48, "-" * 7, "---"), sep="\n")
    with small_disk(site.data) as is_mounted, site.serving():
        for name, drill in chosen.items():
            if name in ON_A_SMALL_DISK and not is_mounted:
                result, seen = "not run", "Mounting a tmpfs takes root on Linux"
            else:
                try:
                    result, seen = "passed", drill(scene)
                except (Failed, httpx.HTTPError) as error:
                    result, seen = "FAILED", str(error)
            results.append(result)
            print(_ROW.format(name, result, seen), flush=True)
    if "FAILED" in results:
        raise SystemExit(f"{results.count('FAILED')} of {len(results)} drills failed.")
