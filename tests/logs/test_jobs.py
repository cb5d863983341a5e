import time

from limeade_app.jobs import Job


def finish(job):
    while job.running:
        time.sleep(0.1)


def test_a_job_is_followed_through_files_and_can_be_cancelled(library):
    job = Job(library.store.path, "question")
    job.start("sql", "SELECT sum(hash(range)) FROM range(1e15::BIGINT)")
    try:
        assert Job(library.store.path, "question").running
    finally:
        job.cancel()
    assert not job.running

    job.start("sql", "SELECT count(*) AS papers FROM papers", "--format", "csv")
    finish(job)
    assert (job.output, job.error) == ("papers\n360\n", "")
    job.start("sql")
    finish(job)
    assert "Missing argument" in job.error
