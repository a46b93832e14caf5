"""What was measured of one project, as it is read from a report and saved."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

Json = dict[str, Any]

CUT_SHORT = ("The budget ended", "Swaprace was interrupted")


@dataclass(frozen=True)
class Cause:
    """A failing cause. Only its digests may leave the work directory."""

    # One for each failing finding, since another run may find more of them, or fewer.
    digests: list[str]
    findings: list[str]
    title: str
    lines: list[str]


@dataclass(frozen=True)
class Result:
    lines: int
    raced: int
    schedules: int
    seconds: float
    ended: bool
    budget: str | None
    causes: list[Cause]

    @classmethod
    def of(cls, scenario: Json, seconds: float, budget: str | None) -> Self:
        lines = covered_lines(scenario["coverage"]["suite"]["sites"])
        reasons = scenario.get("reasons", [])
        return cls(
            lines=len(lines),
            raced=sum(lines.values()),
            schedules=scenario["schedules"],
            seconds=seconds,
            ended=not any(reason.startswith(CUT_SHORT) for reason in reasons),
            budget=budget,
            causes=failing_causes(scenario),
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


def failing_causes(scenario: Json) -> list[Cause]:
    """Join the findings that share a tie, as the report does, and keep the groups that fail."""
    groups: list[tuple[set[str], list[Json]]] = []
    for finding in scenario.get("findings", []):
        if finding["harm"] == "audit":
            continue
        ties, members = set(finding["identity"]["ties"]), [finding]
        for group in [group for group in groups if group[0] & ties]:
            groups.remove(group)
            ties |= group[0]
            members += group[1]
        groups.append((ties, members))
    fail_on = set(scenario["coverage"]["failOn"].split(","))
    failing = ([one for one in members if fails(one, fail_on)] for _, members in groups)
    return [cause(findings) for findings in failing if findings]


def fails(finding: Json, fail_on: set[str]) -> bool:
    words = {"warning", finding["harm"]}
    if finding["severity"] == "error":
        words |= {"error", finding["timing"]}
    return "accepted" not in finding and bool(words & fail_on)


def cause(findings: list[Json]) -> Cause:
    ids = {finding["cause"] for finding in findings}
    return Cause(
        digests=sorted(hashlib.sha256(one.encode()).hexdigest()[:12] for one in ids),
        findings=[finding["id"] for finding in findings],
        title=findings[0]["title"],
        lines=sorted({finding["site"]["label"] for finding in findings}),
    )
