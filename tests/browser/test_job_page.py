from playwright.sync_api import expect

from reviews.jobs import run_job
from reviews.models import Job


def test_job_page_shows_progress_and_then_goes_on(open_as, cast):
    job = Job.objects.create(user=cast.ann, title="Count", function="tests.sample_jobs.count", arguments={"to": 4})
    page = open_as(cast.ann)
    page.goto(job.get_absolute_url())
    expect(page.get_by_text("Waiting to start")).to_be_visible()

    job.report(1, 4)
    expect(page.get_by_role("progressbar")).to_have_attribute("value", "1")

    run_job(job.pk)
    page.wait_for_url("/?counted=4")


def test_inline_style_is_blocked_and_noticed(open_as, console_errors):
    page = open_as(None)
    page.goto("/accounts/login/")
    with page.context.expect_console_message():
        page.evaluate("document.body.setAttribute('style', 'color: red')")
    assert "Content Security Policy" in console_errors.pop()
