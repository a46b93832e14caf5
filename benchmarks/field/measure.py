"""Time a project's tests as they are, and under swaprace test."""

import json
import os
import shutil
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

from .builds import Place
from .projects import Project
from .results import Result, write_json

# A first run also downloads plugins and fills caches, which distorts a suite that is this short.
SHORT_SECONDS = 60
# All are general libraries, which open whatever path they are given.
FOLLOWS_LINKS = ("--follows-links", "**")


class Unmeasured(Exception):
    """A project gave no figures."""


def timed(launcher: list[str], project: Project, place: Place, log: Path) -> tuple[float, int]:
    """Run the project's tests, and give the seconds and the exit status."""
    shutil.rmtree(place.home, ignore_errors=True)
    place.home.mkdir()
    inherited = {
        name: value
        for name, value in os.environ.items()
        if name != "PYTHONPATH" and not name.startswith(("XDG_", "PYTEST_"))
    }
    began = time.monotonic()
    with log.open("wb") as output:
        done = subprocess.run(
            [*launcher, *project.build.command()],
            cwd=place.project,
            env=inherited | project.build.variables(place),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            check=False,
        )
    return time.monotonic() - began, done.returncode


def saved_plain(place: Place) -> float | None:
    file = place.directory / "plain.json"
    return float(json.loads(file.read_text())["seconds"]) if file.exists() else None


def saved_result(place: Place) -> Result | None:
    file = place.directory / "result.json"
    return Result.load(file) if file.exists() else None


def time_plain(project: Project, place: Place) -> None:
    if saved_plain(place) is not None:
        return
    print(f"{project.name}: timing the plain suite", file=sys.stderr)
    log = place.directory / "plain.log"
    seconds, status = timed([], project, place, log)
    if seconds < SHORT_SECONDS:
        seconds, status = timed([], project, place, log)
    if status not in project.build.RAN:
        raise Unmeasured(f"Its plain suite ended with status {status}. Read {log}.")
    write_json(place.directory / "plain.json", {"seconds": seconds})


def race(project: Project, place: Place, swaprace: str, budget: str | None) -> None:
    print(f"{project.name}: racing", file=sys.stderr)
    log = place.directory / "raced.log"
    saved = place.directory / "result.json"
    report = place.project / "swaprace-report/report.json"
    saved.unlink(missing_ok=True)
    shutil.rmtree(report.parent, ignore_errors=True)
    options = [*FOLLOWS_LINKS, *(["--budget", budget] if budget else [])]
    seconds, status = timed([swaprace, "test", *options, "--"], project, place, log)
    scenarios = json.loads(report.read_text()).get("scenarios") if report.exists() else None
    if not scenarios or "suite" not in scenarios[0]["coverage"]:
        raise Unmeasured(f"Swaprace ended with status {status} and reported no lines. Read {log}.")
    result = Result.of(scenarios[0], log.read_text(errors="replace"), seconds, budget)
    shutil.rmtree(place.first_reports, ignore_errors=True)
    shutil.copytree(report.parent, place.first_reports)
    # After a run that was cut short, a second one would go on with the search.
    if result.ended:
        print(f"{project.name}: racing again, with its history", file=sys.stderr)
        log = place.directory / "again.log"
        again, _ = timed([swaprace, "test", *options, "--"], project, place, log)
        result = replace(result, again=again)
    result.save(saved)
