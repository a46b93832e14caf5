#!/usr/bin/env python3
"""Measure what the agent costs, beside JaCoCo's: at a JVM's start, and over Commons IO's tests."""

import argparse
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

AGENT = Path(__file__).resolve().parent.parent / "agent/target/swaprace-agent.jar"
COPY = "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy"
JACOCO = "org.jacoco:org.jacoco.agent:0.8.16:jar:runtime"
TESTS = "commons-io:commons-io:2.22.0:jar:tests"
LIBRARIES = [
    "commons-io:commons-io:2.22.0",
    "org.junit.platform:junit-platform-console-standalone:1.14.5",
    "org.junit-pioneer:junit-pioneer:2.3.0",
    "org.mockito:mockito-core:5.24.0",
    "net.bytebuddy:byte-buddy:1.18.17",
    "net.bytebuddy:byte-buddy-agent:1.18.17",
    "org.objenesis:objenesis:3.3",
    "com.google.jimfs:jimfs:1.3.1",
    "com.google.guava:guava:33.4.8-jre",
    "com.google.guava:failureaccess:1.0.3",
    "org.apache.commons:commons-lang3:3.20.0",
    "commons-codec:commons-codec:1.21.0",
    "org.openjdk.jmh:jmh-core:1.37",
]
# These open sockets, or name hosts on the internet.
NETWORK_TESTS = r".*\.(URIOriginTest|IOUtilsTest|XmlStreamReaderTest)(\$.*)?"
# These leave threads that spin on every core until the JVM ends, which would drown any difference.
SPINNING_TESTS = r".*\.FileClean(er|ingTracker)\w*Test"
HELLO = """public class Hello {
  public static void main(String[] arguments) {
    System.out.println(System.currentTimeMillis());
  }
}
"""


@dataclass(frozen=True)
class Run:
    began: float
    wall: float
    output: str


def run(command: list[str], directory: Path) -> Run:
    began = time.time()
    done = subprocess.run(command, cwd=directory, capture_output=True, check=False)
    wall = time.time() - began
    return Run(began, wall, done.stdout.decode(errors="replace"))


def fetch(artifact: str, cache: Path) -> Path:
    directory = cache / artifact.replace(":", "_")
    if not list(directory.glob("*.jar")):
        goal = [COPY, f"-Dartifact={artifact}", f"-DoutputDirectory={directory}"]
        subprocess.run(["mvn", "-B", "-q", *goal], cwd=cache, check=True)
    return next(directory.glob("*.jar"))


def measure_start(agents: dict[str, list[str]], runs: int, scratch: Path) -> None:
    (scratch / "Hello.java").write_text(HELLO)
    subprocess.run(["javac", "Hello.java"], cwd=scratch, check=True)
    results: dict[str, list[Run]] = {name: [] for name in agents}
    for _ in range(runs):
        for name, flags in agents.items():
            results[name].append(run(["java", *flags, "-cp", ".", "Hello"], scratch))
    print(f"An empty program, median of {runs} interleaved runs\n")
    print("| Agent | Until main | Until the exit |\n|---|---|---|")
    for name, timed in results.items():
        start = statistics.median(int(one.output) - one.began * 1000 for one in timed)
        whole = statistics.median(one.wall * 1000 for one in timed)
        print(f"| {name} | {start:.0f} ms | {whole:.0f} ms |", flush=True)


def run_suite(flags: list[str], tests: Path, jars: list[Path], project: Path) -> Run:
    """Lay the test jar out as its own build does, since the tests read files from both places."""
    with zipfile.ZipFile(tests) as jar:
        jar.extractall(project / "target/test-classes")
        data = [name for name in jar.namelist() if not name.endswith(".class")]
        jar.extractall(project / "src/test/resources", data)
    (project / "tmp").mkdir()
    class_path = ":".join(["target/test-classes", *map(str, jars)])
    return run(
        ["java", *flags, "-Xmx1g", f"-Djava.io.tmpdir={project / 'tmp'}", "-cp", class_path]
        + ["org.junit.platform.console.ConsoleLauncher", "execute", "--details=none"]
        + ["--scan-class-path=target/test-classes", "--include-engine=junit-jupiter"]
        + [f"--exclude-classname={NETWORK_TESTS}|{SPINNING_TESTS}", "--reports-dir=results"],
        project,
    )


def passed_tests(project: Path) -> tuple[set[str], int]:
    """Name the tests that passed by their unique ids, and count all."""
    cases = list(ElementTree.parse(project / "results/TEST-junit-jupiter.xml").iter("testcase"))
    passed = {
        case.findtext("system-out", "").strip().splitlines()[0]
        for case in cases
        if all(case.find(tag) is None for tag in ("failure", "error", "skipped"))
    }
    return passed, len(cases)


def measure_suite(agents: dict[str, list[str]], runs: int, cache: Path, scratch: Path) -> bool:
    tests = fetch(TESTS, cache)
    jars = [fetch(library, cache) for library in LIBRARIES]
    passed: dict[str, list[set[str]]] = {name: [] for name in agents}
    ratios: dict[str, list[float]] = {name: [] for name in agents if name != "none"}

    def timed(name: str) -> float:
        project = scratch / f"commons-io-{len(passed[name])}-{list(agents).index(name)}"
        wall = run_suite(agents[name], tests, jars, project).wall
        good, total = passed_tests(project)
        passed[name].append(good)
        print(f"{name}: {len(good)} of {total} passed in {wall:.1f} s", file=sys.stderr)
        return wall

    # A machine's speed drifts by more than an agent costs, so each pair runs at the same time.
    with ThreadPoolExecutor(2) as pool:
        for _ in range(runs):
            for name, found in ratios.items():
                without, with_agent = pool.map(timed, ["none", name])
                found.append(with_agent / without - 1)
    print(f"\nCommons IO's tests, {runs} times, each beside a run with no agent\n")
    print("| Agent | Added wall time, median | Each time | Passed |\n|---|---|---|---|")
    for name, found in ratios.items():
        each = ", ".join(f"{ratio:+.1%}" for ratio in found)
        count = len(set.union(*passed[name]))
        print(f"| {name} | {statistics.median(found):+.1%} | {each} | {count} |")
    audit = json.loads((scratch / "audit/report.json").read_text())["scenarios"][0]
    flags_found = len(audit["findings"])
    print(f"\nThe audit: {audit['verdict']}, {audit['calls']} calls, {flags_found} flags.")
    different = set.union(*passed["none"]) ^ set.union(*passed["Swaprace"])
    print("\n".join(["These differ:", *sorted(different)]) if different else "The same tests pass.")
    return not different and not audit["reasons"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--starts", type=int, default=21, help="runs of the empty program")
    parser.add_argument("--suites", type=int, default=3, help="runs of the suite; 0 for none")
    options = parser.parse_args()
    if not AGENT.exists():
        parser.error(f"{AGENT} is missing. Build it with mvn package.")
    cache = AGENT.parent.parent.parent / "target/benchmark-jars"
    cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        # A copy, so that a build meanwhile does not change what is measured.
        agent = shutil.copy(AGENT, scratch)
        agents = {
            "none": [],
            "JaCoCo": [f"-javaagent:{fetch(JACOCO, cache)}=destfile={scratch}/exec,append=false"],
            "Swaprace": [f"-javaagent:{agent}=out={scratch}/audit,include=org.apache.commons.io"],
        }
        measure_start(agents, options.starts, scratch)
        same = options.suites == 0 or measure_suite(agents, options.suites, cache, scratch)
    return 0 if same else 1


if __name__ == "__main__":
    sys.exit(main())
