"""How much one person, and a whole class, may ask of the Lab, and what they are told past that."""

from collections.abc import Sequence
from dataclasses import dataclass

from .caller import PRESENTER, Caller, is_student
from .errors import Refusal

MB = 1_000_000
# Past any of these a run is large: a step or a score takes long enough to make other runs stutter.
SMALL_INPUTS, SMALL_PARAMETERS, SMALL_PRODUCTS = 256, 100_000, 4_000_000
NEWCOMERS_SHARE = 0.5  # of each of the class's limits; past it, a request needs a cookie
FEW_RUNS, FEW_RUNS_SHARE = 3, 0.25  # this last part of the class's runs is for students who have fewer
STORED_PER_UPLOADED = 4  # a table of short numbers takes more bytes in the database than as CSV
MAKE_ROOM = "The presenter can make room, under Share."


def is_large(inputs: int, parameters: int, batch_size: int) -> bool:
    return inputs > SMALL_INPUTS or parameters > SMALL_PARAMETERS or parameters * batch_size > SMALL_PRODUCTS


@dataclass(frozen=True)
class Quota:
    """One person's share. The defaults are a student's."""

    runs: int = 20  # the presenter's named runs don't count
    parameters: int = 50_000  # weights and biases in one network
    steps: int = 100_000
    checkpoint_every: int = 250
    checkpoint_bytes: int = 2 * MB  # for one run
    download_numbers: int = 1_000_000  # in one answer
    uploads: int = 3
    upload_bytes: int = 2 * MB  # for one file
    import_bytes: int = 10 * MB
    experiments: int = 5  # stored
    running_experiments: int = 1
    experiment_networks: int = 200
    experiment_seconds: int = 60  # of one core, estimated

    def check_download(self, numbers: int, cure: str = "", field: str | None = None) -> None:
        if numbers > self.download_numbers:
            problem = f"That is {numbers:,} numbers, and one answer holds at most {self.download_numbers:,}."
            raise Refusal(413, f"{problem} {cure}".strip(), field)

    def check_uploads(self, stored: int) -> None:
        if stored >= self.uploads:
            raise Refusal(429, f"You can keep {self.uploads:,} uploads. Delete one to make room.")

    def check_imported_data(self, stored_bytes: int) -> None:
        if stored_bytes > (most := STORED_PER_UPLOADED * self.upload_bytes):
            problem = f"The data in this file takes {stored_bytes / MB:,.1f} MB"
            raise Refusal(413, f"{problem}, and an upload of yours may take {most / MB:g} MB.")

    def experiment_excess(self, parameters: int, networks: int, seconds: float) -> str | None:
        """The limit on size that an experiment exceeds, in words."""
        for need, limit, what, cure in (
            (parameters, self.parameters, "weights and biases in one network", "narrower layers"),
            (networks, self.experiment_networks, "networks", "fewer seeds or values"),
            (
                round(seconds),
                self.experiment_seconds,
                "seconds of one core, by estimate",
                "fewer seeds or steps",
            ),
        ):
            if need > limit:
                return (
                    f"This experiment takes {need:,} {what}; the limit is {limit:,}. Choose {cure}, "
                    "or use the command `dropout-lab experiment`."
                )
        return None


@dataclass(frozen=True)
class Limits:
    student: Quota = Quota()
    presenter: Quota = Quota(
        runs=5000,
        parameters=5_000_000,
        steps=10_000_000,
        checkpoint_every=125,
        checkpoint_bytes=32 * MB,
        download_numbers=20_000_000,
        uploads=1000,
        upload_bytes=50 * MB,
        import_bytes=400 * MB,
        experiments=1000,
        running_experiments=4,
        experiment_networks=1000,
        experiment_seconds=3600,
    )
    class_runs: int = 6000  # this and the next four: all students together
    class_training_runs: int = 800
    class_uploads: int = 600
    class_running_experiments: int = 8
    class_bytes: int = 4000 * MB  # with a database past this size, students can store nothing new
    large_runs: int = 3  # training at once
    viewers: int = 3000  # all students together; the presenter is never turned away
    viewers_each: int = 32
    student_bytes_per_second: int = 24_000  # on one live connection of the page
    idle_seconds: float = 30  # without a viewer or a request; then a run may sleep or be evicted

    def of(self, owner: str) -> Quota:
        return self.student if is_student(owner) else self.presenter

    def check_run_size(self, owner: str, inputs: int, parameters: int, batch_size: int, steps: int) -> None:
        quota, whose = self.of(owner), "a student's" if is_student(owner) else "a"
        if parameters > quota.parameters:
            most = f"{whose} network may have {quota.parameters:,}"
            raise Refusal(
                413, f"hidden gives the network {parameters:,} weights and biases; {most}.", "hidden"
            )
        if steps > quota.steps:
            raise Refusal(413, f"steps must be at most {quota.steps:,} in {whose} run.", "steps")
        if owner != PRESENTER and inputs > SMALL_INPUTS:
            most = f"only the presenter's own runs may have more than {SMALL_INPUTS}"
            raise Refusal(413, f"dataset has {inputs} inputs; {most}.", "dataset")
        if owner != PRESENTER and is_large(inputs, parameters, batch_size):
            most = f"at most {SMALL_PRODUCTS // parameters} for this network"
            raise Refusal(413, f"batch_size must be {most}.", "batch_size")

    def check_training(self, large: bool, training: int) -> None:
        """For one more large run, or one more of a student, beside so many of its kind."""
        most, kind = (self.large_runs, "large") if large else (self.class_training_runs, "students'")
        if training >= most:
            raise Refusal(
                429, f"{most} {kind} runs are training, the most at once. Pause one, or try again shortly."
            )

    def check_storage(self, owner: str, bytes_used: int) -> None:
        if is_student(owner) and bytes_used > self.class_bytes:
            raise Refusal(
                429, f"The class has used its {self.class_bytes // MB:,} MB of storage. {MAKE_ROOM}"
            )

    def check_experiments(self, owner: str, running: Sequence[str], stored: int) -> None:
        """`running` has the owner of each experiment under way; `stored` counts this owner's."""
        quota, most = self.of(owner), self.class_running_experiments
        if running.count(owner) >= quota.running_experiments:
            limit = f"The limit on experiments under way is {quota.running_experiments}."
            raise Refusal(429, f"{limit} Wait for one, or cancel it.")
        if stored >= quota.experiments:
            raise Refusal(429, f"The limit on stored experiments is {quota.experiments}. Delete one first.")
        if is_student(owner) and sum(map(is_student, running)) >= most:
            raise Refusal(429, f"The class is at its limit of {most} experiments. Try again soon.")

    def check_viewers(self, caller: Caller, students: int, own: int) -> None:
        """For one more live connection, beside so many of all students and of this caller."""
        if caller.is_presenter:
            return
        if students >= self.viewers:
            raise Refusal(
                429, f"{self.viewers:,} viewers are connected, the most at once. Try again shortly."
            )
        if caller.is_new:
            self.check_newcomer(students, self.viewers)
        elif own >= self.viewers_each:
            raise Refusal(429, f"You have {self.viewers_each} pages open, the most at once. Close one.")

    def check_newcomer(self, used: int, limit: int) -> None:
        """Each request without a cookie is a new student, so a loop of them could otherwise take all."""
        if used >= limit * NEWCOMERS_SHARE:
            raise Refusal(
                429, "The Lab is busy, so it now serves only browsers that accept its cookie. Allow cookies."
            )

    def class_runs_for(self, own: int) -> int:
        """The runs that the class may have, for a student who has `own` to add one."""
        return self.class_runs if own < FEW_RUNS else round(self.class_runs * (1 - FEW_RUNS_SHARE))
