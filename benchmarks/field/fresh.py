"""Check the fast paths against a run that starts a new process for each schedule."""

import json
import sys
from dataclasses import dataclass
from pathlib import Path

from .builds import Place
from .measure import FOLLOWS_LINKS, Unmeasured, timed
from .projects import Project
from .results import Json, fails, write_json
from .table import title

NO_FAST_PATHS = "SWAPRACE_OPTS=-Dswaprace.noFastPaths=true"
COLUMNS = (
    *("Project", "Failing findings in both", "Only on the fast paths", "Only in new processes"),
    *("Other findings in both", "Only on the fast paths", "Only in new processes"),
)


@dataclass(frozen=True)
class Comparison:
    project: Project
    fast: list[Json]
    fresh: list[Json]

    def counts(self, failing: bool) -> tuple[int, int, int]:
        fast, fresh = (
            {finding["id"] for finding in found if fails(finding) == failing}
            for found in (self.fast, self.fresh)
        )
        return len(fast & fresh), len(fast - fresh), len(fresh - fast)

    def agrees(self) -> bool:
        return not any(self.counts(True)[1:] + self.counts(False)[1:])


def fresh_reports(place: Place) -> Path:
    return place.directory / "fresh-report"


def hand_over_times(place: Place) -> Path:
    """Write a history with only the test times of the fast run, so that both choose alike."""
    fast = place.first_reports / "history.json"
    if not fast.exists():
        raise Unmeasured("It has not been raced on the fast paths. Leave out --fresh first.")
    history = json.loads(fast.read_text()) | {"inputs": [], "searches": [], "end": None}
    file = place.directory / "times.json"
    write_json(file, history)
    return file


def race_in_new_processes(project: Project, place: Place, swaprace: str, budget: str) -> None:
    print(f"{project.name}: racing in new processes", file=sys.stderr)
    log = place.directory / "fresh.log"
    reports = fresh_reports(place)
    options = [*FOLLOWS_LINKS, "--history", str(hand_over_times(place))]
    options += ["--budget", budget, "--out", str(reports)]
    _, status = timed(["env", NO_FAST_PATHS, swaprace, "test", *options, "--"], project, place, log)
    if not (reports / "report.json").exists():
        raise Unmeasured(f"Swaprace ended with status {status} and wrote no report. Read {log}.")


def saved_comparison(project: Project, place: Place) -> Comparison | None:
    files = [each / "report.json" for each in (place.first_reports, fresh_reports(place))]
    if not all(file.exists() for file in files):
        return None
    fast, fresh = (
        json.loads(file.read_text())["scenarios"][0].get("findings", []) for file in files
    )
    return Comparison(project, fast, fresh)


def print_comparisons(comparisons: list[Comparison]) -> None:
    print(f"\n| {' | '.join(COLUMNS)} |\n{'|---' * len(COLUMNS)}|")
    for each in comparisons:
        counts = each.counts(True) + each.counts(False)
        print(f"| {title(each.project)} | {' | '.join(map(str, counts))} |")
