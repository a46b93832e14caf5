"""Print the results, and judge them by the aims."""

from collections import Counter
from dataclasses import dataclass

from .labels import HEADINGS, Labels, label_of
from .projects import Project
from .results import Result

LEAST_PERCENT_OVERALL = 95
LEAST_PERCENT_EACH = 90
MOST_SCHEDULES_PER_LINE = 25
EARLY_SCHEDULES_PER_LINE = 5
LEAST_PERCENT_EARLY = 90
COLUMNS = (
    *("Project", "Lines that need racing", "Raced", "Schedules", "For each raced line"),
    *("Plain suite, s", "Whole run, s", "Second run, s", "Ended by itself", "Causes found early"),
    *(*HEADINGS.values(), "Unlabelled"),
)


@dataclass(frozen=True)
class Row:
    project: Project
    plain: float
    result: Result


def title(project: Project) -> str:
    return f"{project.name} {project.source.version}{' (held aside)' if project.held_aside else ''}"


def early(rows: list[Row]) -> int:
    """Count the causes that were printed within the first few schedules for each line."""
    return sum(
        cause.found_after <= EARLY_SCHEDULES_PER_LINE * row.result.lines
        for row in rows
        for cause in row.result.causes
    )


def cells(name: str, rows: list[Row], labels: Labels) -> list[str]:
    """Add up the rows, which may be a single one."""
    lines = sum(row.result.lines for row in rows)
    raced = sum(row.result.raced for row in rows)
    schedules = sum(row.result.schedules for row in rows)
    plain = sum(row.plain for row in rows)
    whole = sum(row.result.seconds for row in rows)
    again = [row.result.again for row in rows if row.result.again is not None]
    ended = sum(row.result.ended for row in rows)
    causes = Counter(
        label_of(cause, row.project.name, labels) for row in rows for cause in row.result.causes
    )
    return [
        name,
        str(lines),
        f"{raced} ({raced / lines:.1%})" if lines else "0",
        str(schedules),
        f"{schedules / max(1, raced):.1f}",
        f"{plain:.1f}",
        f"{whole:.0f} ({whole / plain:.1f} times)",
        f"{sum(again):.0f}" if len(again) == len(rows) else "",
        f"{ended} of {len(rows)}" if len(rows) > 1 else "yes" if ended else "no",
        f"{early(rows)} of {causes.total()}",
        *(str(causes[label]) for label in (*HEADINGS, None)),
    ]


def print_table(rows: list[Row], labels: Labels) -> None:
    body = [cells(title(row.project), [row], labels) for row in rows]
    if len(rows) > 1:
        body.append(cells("All", rows, labels))
    print(f"| {' | '.join(COLUMNS)} |\n{'|---' * len(COLUMNS)}|")
    for line in body:
        print(f"| {' | '.join(line)} |")
    given = [f"{row.project.name} {row.result.budget}" for row in rows if row.result.budget]
    print("\nThe last four columns count the failing causes, which are model-labelled.")
    if given:
        print(f"With --budget: {', '.join(given)}.")


def print_plain_times(times: dict[Project, float | None]) -> None:
    print("| Project | Plain suite, s |\n|---|---|")
    for project, seconds in times.items():
        print(f"| {title(project)} | {'not timed' if seconds is None else f'{seconds:.1f}'} |")


def print_unlabelled(rows: list[Row], labels: Labels) -> None:
    for row in rows:
        for cause in row.result.causes:
            if label_of(cause, row.project.name, labels) is None:
                print(f"{row.project.name}: {cause.title}")
                print(f"  Digests   {' '.join(cause.digests)}")
                print(f"  Lines     {', '.join(cause.lines)}")
                print(f"  Findings  {' '.join(cause.findings)}")


def missed_aims(rows: list[Row]) -> list[str]:
    """Name the aims that were missed. A project in which no line was reached misses its own."""
    aims = [(row.project.name, [row], LEAST_PERCENT_EACH) for row in rows]
    missed = []
    for name, part, least in [*aims, ("All", rows, LEAST_PERCENT_OVERALL)]:
        lines = sum(row.result.lines for row in part)
        raced = sum(row.result.raced for row in part)
        if not lines or 100 * raced < least * lines:
            missed.append(f"{name}: {raced} of {lines} lines were raced. The aim is {least}%.")
    for row in rows:
        if not row.result.ended:
            missed.append(f"{row.project.name}: the run did not end by itself.")
        if row.result.seconds > (most := 3 * row.plain + 60):
            missed.append(f"{row.project.name}: the run took over {most:.0f} s.")
        if (row.result.again or 0) > (most := 1.5 * row.plain + 10):
            missed.append(f"{row.project.name}: the second run took over {most:.0f} s.")
        if row.result.schedules > MOST_SCHEDULES_PER_LINE * row.result.raced:
            missed.append(f"{row.project.name}: over {MOST_SCHEDULES_PER_LINE} schedules a line.")
    causes = sum(len(row.result.causes) for row in rows)
    if 100 * early(rows) < LEAST_PERCENT_EARLY * causes:
        missed.append(f"Only {early(rows)} of {causes} causes were found early.")
    return missed
