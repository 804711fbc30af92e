"""How much one person, and a whole class, may ask of the server."""

from dataclasses import dataclass

from app.errors import Refusal

PRESENTER = "presenter"  # the owner of all that the presenter makes
EXAMPLES = "examples"  # the owner of the shared, read-only run of each preset
MB = 1_000_000


@dataclass(frozen=True)
class Quota:
    """One person's share. The defaults are a student's."""

    runs: int = 20  # the presenter's named runs don't count
    parameters: int = 50_000  # weights and biases in one network
    steps: int = 100_000
    checkpoint_every: int = 500
    checkpoint_bytes: int = 2 * MB  # for one run
    download_numbers: int = 1_000_000  # in one answer
    uploads: int = 3
    upload_bytes: int = 2 * MB  # for one file
    import_bytes: int = 10 * MB
    experiments: int = 5  # stored
    running_experiments: int = 1

    def check_download(self, numbers: int, cure: str = "", field: str | None = None) -> None:
        if numbers > self.download_numbers:
            problem = f"That is {numbers:,} numbers, and one answer holds at most {self.download_numbers:,}."
            raise Refusal(413, f"{problem} {cure}".strip(), field)


@dataclass(frozen=True)
class Limits:
    student: Quota = Quota()
    presenter: Quota = Quota(
        runs=200,
        parameters=5_000_000,
        steps=10_000_000,
        checkpoint_every=250,
        checkpoint_bytes=32 * MB,
        download_numbers=20_000_000,
        uploads=1000,
        upload_bytes=50 * MB,
        import_bytes=400 * MB,
        experiments=1000,
        running_experiments=4,
    )
    class_runs: int = 2000  # this and the next four: all students together
    class_training_runs: int = 400
    class_uploads: int = 300
    class_running_experiments: int = 8
    class_bytes: int = 4000 * MB  # with a database past this size, students can store nothing new
    large_runs: int = 3  # training at once
    viewers: int = 3000
    student_bytes_per_second: int = 24_000  # on one live connection of the page
    idle_seconds: float = 30  # without a viewer or a request; then a run may sleep or be evicted

    def of(self, owner: str) -> Quota:
        return self.presenter if owner in (PRESENTER, EXAMPLES) else self.student
