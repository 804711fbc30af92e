"""`dropout-lab experiment NAME`: run an experiment in the terminal, and write its CSV and report."""

import argparse
import asyncio
import itertools
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict
from importlib.util import find_spec
from pathlib import Path

from tqdm import tqdm

from ...core.experiments import paper
from ...core.experiments.catalog import EXPERIMENTS
from ...core.presets import PRESETS
from ...core.settings import SPECS, Settings
from ...core.specs import SettingError, unknown_setting
from ..caller import PRESENTER
from ..config import usual_folder
from ..data import download, mnist
from ..data.loader import DataLoader
from ..errors import Refusal
from ..experiments import exports, text
from ..experiments.figures import with_figure
from ..experiments.runner import LocalWorkers, Runner, Workers, plan
from ..runs import storage
from ..workers.scheduler import Scheduler
from .saves import Saves

SAVE_SECONDS = 20


def parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="dropout-lab experiment",
        usage="%(prog)s NAME [options] [settings]",
        description="Train many networks that differ in one respect, and say which differences are clear.\n"
        "The results are also written to a CSV file and an HTML report. NAME is one of:\n\n"
        + "\n".join(f"  {name:14}{each.question}" for name, each in EXPERIMENTS.items()),
        epilog="For example: dropout-lab experiment keep --dataset digits --values 0.5,0.8 --seeds 3\n"
        "If it is interrupted, run the same command again, and it goes on where it stopped.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("name", choices=EXPERIMENTS, metavar="NAME", help="one of the experiments above")
    add("--seeds", type=int, metavar="N", help="how often to repeat it, with seeds counting up from --seed")
    add("--values", metavar="A,B,...", help="the keeps, data sizes, widths or bag sizes to try")
    add(
        "--full",
        action="store_true",
        help=f"for paper: train for {paper.FULL_STEPS:,} steps on all {paper.ALL_EXAMPLES:,} images, "
        f"instead of {paper.SHORT_STEPS:,} steps on {paper.SHORT_EXAMPLES:,}",
    )
    add("--out", type=Path, default=Path(), metavar="DIR", help="where to write the results (default: here)")
    add("--scheduler", metavar="ADDRESS", help="train on the Dask cluster at this address")
    add("--data-dir", type=Path, metavar="DIR", help="the folder for uploads, MNIST and saved progress")
    add("--mnist-dir", type=Path, metavar="DIR", help="a folder that already holds MNIST's files")
    add = parser.add_argument_group("settings, the same as for a run in the Lab").add_argument
    add("--run", metavar="ID", help="start from the settings of this stored run")
    add("--preset", choices=PRESETS, metavar="NAME", help=f"start from one of {', '.join(PRESETS)}")
    for name, spec in SPECS.items():
        number = "N" if spec.per_layer == "never" else "N,N,..."
        shown = "|".join(spec.choices) or (number if spec.bounds else "TEXT")
        add(f"--{name.replace('_', '-')}", default=argparse.SUPPRESS, metavar=shown, help=spec.help)
    return parser


def main(argv: list[str]) -> int:
    options, unknown = parser().parse_known_args(argv)
    try:
        if unknown:
            name = unknown[0].lstrip("-").partition("=")[0].replace("-", "_")
            raise unknown_setting(name, list(vars(options) | SPECS))
        _experiment(options)
    except KeyboardInterrupt:
        print("Interrupted. Run the same command again to go on from here.", file=sys.stderr)
        return 130
    except (SettingError, Refusal, OSError, download.DownloadError) as error:
        print(f"dropout-lab: {error}", file=sys.stderr)
        return 1
    return 0


def _experiment(options: argparse.Namespace) -> None:
    given = {name: SPECS[name].read(name, typed) for name, typed in vars(options).items() if name in SPECS}
    if options.full:
        if options.name != "paper" or "steps" in given:
            raise SettingError("--full", "is for the experiment paper alone, in place of --steps")
        given["steps"] = paper.FULL_STEPS
    loader = DataLoader(options.data_dir or usual_folder(), options.mnist_dir)
    if options.run is not None:
        given = asdict(_settings_of_run(loader, options.run)) | given
    settings = EXPERIMENTS[options.name].resolve(given, options.preset)
    if settings.dataset in mnist.CLASSES:
        download.fetch(loader, settings.dataset)
    planned = plan(loader, options.name, settings, options.seeds, options.values)
    options.out.mkdir(parents=True, exist_ok=True)
    with _workers(options.scheduler, loader) as workers:
        runner = Runner(planned, workers)
        saves = Saves(loader, runner)
        saves.restore()
        try:
            asyncio.run(_train(runner, saves))
        finally:
            saves.save()
    summary = with_figure(runner.results)
    table, report = _free_names(options.out, planned.name)
    table.write_bytes(exports.table(summary))
    report.write_bytes(exports.report(summary))
    saves.discard()
    _print(["", *text.lines(summary), "", f"Wrote {table} and {report}"])


def _free_names(folder: Path, name: str) -> tuple[Path, Path]:
    """For the table and the report. Earlier results stay, so later ones are numbered from 2."""
    stems = (f"experiment-{name}" + (f"-{n}" if n > 1 else "") for n in itertools.count(1))
    pairs = ((folder / f"{stem}.csv", folder / f"{stem}.html") for stem in stems)
    return next(pair for pair in pairs if not any(path.exists() for path in pair))


def _settings_of_run(loader: DataLoader, run_id: str) -> Settings:
    for run in storage.runs(loader.reader):
        if run["id"] == run_id:
            settings: Settings = run["recipe"].at(run["step"] + 1)
            return settings
    raise SettingError("--run", f"must be the id of a run stored in {loader.folder}")


@contextmanager
def _workers(scheduler: str | None, loader: DataLoader) -> Iterator[Workers]:
    if scheduler is None:
        with closing(Scheduler()) as local:
            yield LocalWorkers(local, PRESENTER, loader, local.cores)
        return
    if not find_spec("distributed"):
        raise SettingError("--scheduler", "needs Dask: install Dropout Lab with its extra, dropout-lab[dask]")
    from .cluster import ClusterWorkers

    with closing(ClusterWorkers(scheduler, loader)) as workers:
        yield workers


async def _train(runner: Runner, saves: Saves) -> None:
    training, saved = asyncio.create_task(runner.run()), time.monotonic()
    label = f"{len(runner.results.plan.trials)} networks{', resumed' * (runner.share_done > 0)}"
    with tqdm(desc=label, total=1, initial=runner.share_done, bar_format=text.BAR, smoothing=0) as bar:
        while not training.done():
            await asyncio.wait([training], timeout=0.2)
            if runner.share_done > bar.n:
                bar.n = runner.share_done
                bar.refresh()
            if time.monotonic() > saved + SAVE_SECONDS:
                saves.save()
                saved = time.monotonic()
    await training


def _print(lines: list[str]) -> None:
    """A Windows pipe's encoding may lack a character; that must not cost the results."""
    encoding = sys.stdout.encoding or "utf-8"
    print("\n".join(lines).encode(encoding, "replace").decode(encoding))
