#!/usr/bin/env python3
"""Run Commons IO's published tests as they are, and then under swaprace test with no option."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
import zipfile
from collections import Counter
from pathlib import Path

from agent import COPY

SWAPRACE = Path(__file__).resolve().parent.parent / "swaprace"
# Later releases cannot be built by Maven 3.8.
PROJECT = "commons-io:commons-io:2.20.0"
# These open sockets, or name hosts on the internet.
NETWORK_TESTS = ["URIOriginTest", "IOUtilsTest", "XmlStreamReaderTest"]
# What is published lacks files that the licence check wants, and some tests fail as root.
MAVEN = [
    *["mvn", "-B", "-ntp", "test", "-Drat.skip", "-Djacoco.skip", "-DargLine=-ea"],
    *["-Dmaven.test.failure.ignore", "-Dsurefire.excludesFile=excluded"],
]
MOST_TIMES = 10
LEAST_SHARE = 0.9


def fetch(kind: str, directory: Path) -> Path:
    goal = [COPY, f"-Dartifact={PROJECT}:{kind}", f"-DoutputDirectory={directory / kind}"]
    subprocess.run(["mvn", "-B", "-q", *goal], cwd=directory, check=True)
    return next((directory / kind).iterdir())


def lay_out(project: Path, downloads: Path) -> None:
    """Put the published sources where their own build file expects them, and compile them."""
    project.mkdir()
    for kind, part in (("jar:sources", "main"), ("jar:test-sources", "test")):
        with zipfile.ZipFile(fetch(kind, downloads)) as jar:
            for name in jar.namelist():
                if not name.endswith("/") and not name.startswith("META-INF/"):
                    place = "java" if name.endswith(".java") else "resources"
                    jar.extract(name, project / "src" / part / place)
                elif name.endswith(".txt"):
                    (project / Path(name).name).write_bytes(jar.read(name))
    (project / "pom.xml").write_bytes(fetch("pom", downloads).read_bytes())
    (project / "excluded").write_text("".join(f"**/{name}*.java\n" for name in NETWORK_TESTS))
    subprocess.run([*MAVEN, "-q", "-DskipTests"], cwd=project, check=True, stdout=sys.stderr)


def timed(command: list[str], project: Path, log: Path) -> float:
    began = time.monotonic()
    with log.open("wb") as output:
        subprocess.run(command, cwd=project, stdout=output, stderr=output, check=False)
    return time.monotonic() - began


def measure(scratch: Path, swaprace: str) -> bool:
    project = scratch / "commons-io"
    lay_out(project, scratch)
    plain = timed(MAVEN, project, scratch / "plain.log")
    whole = timed([swaprace, "test", "--", *MAVEN], project, scratch / "raced.log")
    result = json.loads((project / "swaprace-report/report.json").read_text())["scenarios"][0]
    suite = result["coverage"]["suite"]
    states = Counter(site["state"] for site in suite["sites"])
    in_temp = states["raced"] + states["not-raced"]
    rows = {
        "Tests": suite["tests"],
        "Set aside": len(suite["setAside"]),
        "Sites reached in the tests' temp directories": in_temp,
        "Of those, raced": f"{states['raced']} ({states['raced'] / in_temp:.1%})",
        "Sites reached only elsewhere": states["elsewhere"],
        "File calls that no test reaches": len(suite["unreached"]),
        "Schedules": result["schedules"],
        "The plain suite, s": f"{plain:.0f}",
        "The whole run, s": f"{whole:.0f} ({whole / plain:.1f} times)",
    }
    print("| Commons IO | |\n|---|---|")
    for name, value in rows.items():
        print(f"| {name} | {value} |")
    return whole <= MOST_TIMES * plain and states["raced"] >= LEAST_SHARE * in_temp


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, help="work in this new directory, and leave it")
    parser.add_argument("--swaprace", default=str(SWAPRACE), help="the launcher to measure")
    options = parser.parse_args()
    if options.keep and options.keep.exists():
        parser.error(f"{options.keep} exists. Name a new directory.")
    with tempfile.TemporaryDirectory() as name:
        scratch = (options.keep or Path(name)).resolve()
        scratch.mkdir(parents=True, exist_ok=True)
        return 0 if measure(scratch, options.swaprace) else 1


if __name__ == "__main__":
    sys.exit(main())
