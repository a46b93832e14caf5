"""Run swaprace test on the unedited tests of public projects that work with files."""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from .builds import REPOSITORY, Place
from .fresh import print_comparisons, race_in_new_processes, saved_comparison
from .labels import read_labels
from .layout import lay_out
from .measure import Unmeasured, race, saved_plain, saved_result, time_plain
from .projects import PROJECTS, Project
from .table import Row, missed_aims, print_plain_times, print_table, print_unlabelled


def parse() -> argparse.Namespace:
    names = [project.name for project in PROJECTS]
    parser = argparse.ArgumentParser(prog="benchmarks/run field", description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", metavar="PROJECT", help=f"any of {', '.join(names)}; by default all")
    add("--keep", type=Path, metavar="DIR", help="work here, and reuse its projects and results")
    add("--swaprace", default=str(REPOSITORY / "swaprace"), metavar="LAUNCHER", help="measure this")
    add("--budget", metavar="T", help="pass --budget; by default no option is passed")
    only = parser.add_mutually_exclusive_group().add_argument
    only("--prepare", action="store_true", help="only lay out, and time the quick plain suites")
    only("--fresh", action="store_true", help="only race in new processes, to compare the findings")
    only("--table", action="store_true", help="only print the table of the kept results")
    only("--unlabelled", action="store_true", help="only list the kept causes that have no label")
    options = parser.parse_intermixed_args()
    for name in options.names:
        if name not in names:
            parser.error(f'There is no project "{name}". Use any of: {", ".join(names)}.')
    if not options.keep:
        for name in ("prepare", "fresh", "table", "unlabelled"):
            if getattr(options, name):
                parser.error(f"--{name} needs a work directory. Add --keep DIR.")
    launcher = shutil.which(options.swaprace)
    if not launcher:
        parser.error(f"{options.swaprace} cannot be run. Give --swaprace a launcher.")
    options.swaprace = str(Path(launcher).absolute())
    return options


def run_each(projects: list[Project], work: Path, options: argparse.Namespace) -> list[str]:
    """Go on past a project that fails, and say what went wrong in each."""
    if not options.prepare:
        # The launcher may build first, which must not count as a project's time.
        subprocess.run([options.swaprace, "--version"], check=True, stdout=sys.stderr)
    failures = []
    for project in projects:
        place = Place(work / project.name)
        try:
            lay_out(project, place)
            if not (options.prepare and project.slow):
                time_plain(project, place)
            if options.fresh:
                race_in_new_processes(project, place, options.swaprace, options.budget or "4h")
            elif not options.prepare:
                race(project, place, options.swaprace, options.budget)
        except (Unmeasured, subprocess.CalledProcessError) as failure:
            failures.append(f"{project.name}: {failure}")
    return failures


def saved_rows(projects: list[Project], work: Path) -> list[Row]:
    rows = []
    for project in projects:
        place = Place(work / project.name)
        plain, result = saved_plain(place), saved_result(place)
        if plain and result:
            rows.append(Row(project, plain, result))
    return rows


def run(work: Path, options: argparse.Namespace) -> list[str]:
    """Do what was asked, and give the reasons to fail."""
    labels = read_labels()
    named = [project for project in PROJECTS if project.name in options.names or not options.names]
    failures = [] if options.table or options.unlabelled else run_each(named, work, options)
    if options.prepare:
        print_plain_times({project: saved_plain(Place(work / project.name)) for project in named})
        return failures
    rows = saved_rows(named if options.unlabelled else list(PROJECTS), work)
    if not rows:
        return failures or [f"{work} holds no such result. Measure a project first."]
    if options.unlabelled:
        print_unlabelled(rows, labels)
        return []
    print_table(rows, labels)
    measured = {row.project for row in rows}
    if missing := [project.name for project in PROJECTS if project not in measured]:
        print(f"Not measured: {', '.join(missing)}.")
    compared = [
        comparison
        for row in rows
        if (comparison := saved_comparison(row.project, Place(work / row.project.name)))
    ]
    if compared:
        print_comparisons(compared)
    differ = [each.project.name for each in compared if not each.agrees()]
    failures += [f"{name}: new processes gave other findings." for name in differ]
    return failures + missed_aims(rows)


def main() -> int:
    options = parse()
    with tempfile.TemporaryDirectory() as scratch:
        failures = run((options.keep or Path(scratch)).resolve(), options)
    for failure in failures:
        print(failure, file=sys.stderr)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
