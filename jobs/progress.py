"""What to tell someone who is waiting for a job."""

from jobs.models import Job, JobQuerySet


def progress_of(jobs: JobQuerySet) -> str:
    job = jobs.unfinished().first()
    if job is None:
        return ""
    return job.progress or ("Starting" if job.state == Job.State.RUNNING else "Waiting for its turn")
