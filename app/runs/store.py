"""The SQL of runs. Functions that take a connection are parts of a transaction."""

import json
from sqlite3 import Connection
from typing import Any

from app.database import Database
from app.runs import recipes
from app.runs.messages import Report
from app.runs.run import Run

FIXED = ("id", "owner", "key_digest", "created", "preset", "inputs", "outputs")
COLUMNS = (*FIXED, "name", "recipe", "speed", "paused", "step", "diverged")

Rows = list[tuple[int, bytes]]  # points or checkpoints, by step


def load(database: Database) -> list[Run]:
    """Oldest first."""
    return [_run(dict(row)) for row in database.read("SELECT * FROM runs ORDER BY rowid")]


def _run(row: dict[str, Any]) -> Run:
    row["recipe"] = recipes.from_dict(json.loads(row["recipe"]))
    row["paused"], row["diverged"] = bool(row["paused"]), bool(row["diverged"])
    return Run(**row)


def _values(run: Run) -> dict[str, object]:
    values = {column: getattr(run, column) for column in COLUMNS}
    return values | {"recipe": json.dumps(recipes.to_dict(run.recipe))}


def insert(connection: Connection, run: Run) -> None:
    connection.execute(
        f"INSERT INTO runs ({', '.join(COLUMNS)}) VALUES (:{', :'.join(COLUMNS)})", _values(run)
    )


def update(connection: Connection, run: Run) -> None:
    sql = "UPDATE runs SET name = :name, recipe = :recipe, speed = :speed, paused = :paused WHERE id = :id"
    connection.execute(sql, _values(run))


def delete(connection: Connection, run_id: str) -> None:
    connection.execute("DELETE FROM runs WHERE id = ?", [run_id])


def add_history(connection: Connection, run_id: str, points: Rows, checkpoints: Rows) -> None:
    for table, rows in (("points", points), ("checkpoints", checkpoints)):
        if rows:
            connection.executemany(f"REPLACE INTO {table} VALUES (?, ?, ?)", [(run_id, *row) for row in rows])


def save_progress(connection: Connection, news: list[tuple[str, Report, int]]) -> None:
    """Each item is a run's id, a report, and the grid on which older checkpoints are kept."""
    for run_id, report, grid in news:
        sql = "UPDATE runs SET step = ?, diverged = diverged OR ? WHERE id = ?"
        if not connection.execute(sql, [report.step, report.diverged, run_id]).rowcount:
            continue  # deleted a moment ago
        add_history(connection, run_id, report.points, report.checkpoints)
        if report.checkpoints:
            sql = "DELETE FROM checkpoints WHERE run = ? AND step < ? AND step % ? != 0"
            connection.execute(sql, [run_id, report.checkpoints[-1][0], grid])


def nearest_checkpoint(database: Database, run_id: str, step: int) -> int:
    sql = "SELECT coalesce(max(step), 0) FROM checkpoints WHERE run = ? AND step <= ?"
    return int(database.read(sql, [run_id, step])[0][0])


def copy_history(connection: Connection, source_id: str, fork: Run, grid: int) -> None:
    """The points up to the fork's step, the checkpoints on its grid, and the last one before that step."""
    names = {"source": source_id, "fork": fork.id, "step": fork.step, "grid": grid}
    earlier = "WHERE run = :source AND step <= :step"
    connection.execute(f"INSERT INTO points SELECT :fork, step, scores FROM points {earlier}", names)
    connection.execute(
        f"INSERT INTO checkpoints SELECT :fork, step, state FROM checkpoints {earlier} "
        f"AND (step % :grid = 0 OR step = (SELECT max(step) FROM checkpoints {earlier}))",
        names,
    )


def points(database: Database, run: Run) -> Rows:
    sql = "SELECT step, scores FROM points WHERE run = ? AND step <= ? ORDER BY step"
    return [(step, scores) for step, scores in database.read(sql, [run.id, run.step])]
