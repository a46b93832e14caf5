"""What was measured of one project, as it is read from a report and saved."""

import hashlib
import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

Json = dict[str, Any]

KINDS = ("hole-in-guard", "defeated-guard", "open-window", "trusts-entry", "follows-links")
FOUND = re.compile(r"found after (\d+) schedules?: .*?, and (.*)")
CUT_SHORT = ("The budget ended", "Swaprace was interrupted")


@dataclass(frozen=True)
class Cause:
    """A failing cause. Only its digests may leave the work directory."""

    # One for each failing finding, since another run may find more of them, or fewer.
    digests: list[str]
    findings: list[str]
    title: str
    lines: list[str]
    # How many schedules of the whole run had been made when it was printed.
    found_after: int


@dataclass(frozen=True)
class Result:
    lines: int
    raced: int
    schedules: int
    seconds: float
    ended: bool
    budget: str | None
    causes: list[Cause]
    # The seconds of a second run, with no change.
    again: float | None = None

    @classmethod
    def of(cls, scenario: Json, log: str, seconds: float, budget: str | None) -> Self:
        lines = covered_lines(scenario["coverage"]["suite"]["sites"])
        reasons = scenario.get("reasons", [])
        return cls(
            lines=len(lines),
            raced=sum(lines.values()),
            schedules=scenario["schedules"],
            seconds=seconds,
            ended=not any(reason.startswith(CUT_SHORT) for reason in reasons),
            budget=budget,
            causes=failing_causes(scenario, log),
        )

    @classmethod
    def load(cls, file: Path) -> Self:
        saved = json.loads(file.read_text())
        return cls(**saved | {"causes": [Cause(**cause) for cause in saved["causes"]]})

    def save(self, file: Path) -> None:
        write_json(file, asdict(self))


def covered_lines(sites: list[Json]) -> dict[str, bool]:
    """Say of each line that needs racing whether it is covered, as the report does."""
    states: dict[str, set[str]] = {}
    for site in sites:
        if not site.get("onlyLooks"):
            states.setdefault(site["line"], set()).add(site["state"])
    return {line: "raced" in its or its == {"private"} for line, its in states.items()}


def write_json(file: Path, value: object) -> None:
    """Write it in one step, since a run of another project may be printing the table."""
    draft = file.with_suffix(".new")
    draft.write_text(json.dumps(value, indent=2) + "\n")
    draft.replace(file)


def failing_causes(scenario: Json, log: str) -> list[Cause]:
    """Join each failing finding to the first stronger one that shares a tie, as the report does."""
    groups: list[list[Json]] = []
    for finding in sorted(filter(fails, scenario.get("findings", [])), key=weakness):
        ties = set(finding["identity"]["ties"])
        group = next((one for one in groups if ties & set(one[0]["identity"]["ties"])), None)
        if group is None:
            groups.append([finding])
        else:
            group.append(finding)
    printed = [(int(count), words) for count, words in FOUND.findall(log)]
    return [cause(findings, printed, scenario["schedules"]) for findings in groups]


def fails(finding: Json) -> bool:
    return finding["severity"] == "error" and not finding.get("judgement", {}).get("meant")


def weakness(finding: Json) -> tuple[bool, int, bool]:
    kind = finding.get("judgement", {}).get("kind")
    rank = KINDS.index(kind) if kind in KINDS else len(KINDS)
    return finding["harm"] == "read", rank, finding["harm"] == "create"


def cause(findings: list[Json], printed: list[tuple[int, str]], schedules: int) -> Cause:
    lines = sorted({finding["site"]["label"] for finding in findings})
    starts = tuple(f"{line} " for line in lines)
    ids = {finding["cause"] for finding in findings}
    return Cause(
        digests=sorted(hashlib.sha256(one.encode()).hexdigest()[:12] for one in ids),
        findings=[finding["id"] for finding in findings],
        title=findings[0]["title"],
        lines=lines,
        found_after=min([schedules, *(at for at, words in printed if words.startswith(starts))]),
    )
