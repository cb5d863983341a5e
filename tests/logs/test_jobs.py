import subprocess
import sys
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


def test_a_job_is_cancelled_from_another_process(library):
    job = Job(library.store.path, "sweep")
    job.start("sweep", "--steps", "100", "--jobs", "1")
    script = "import pathlib, sys; from limeade_app.jobs import Job; Job(pathlib.Path(sys.argv[1]), 'sweep').cancel()"
    subprocess.run([sys.executable, "-c", script, job.store], check=True)
    assert not job.running
