"""Lay out one installation, and wrap it in each format."""

import platform
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from . import formats, runtime

REPOSITORY = Path(__file__).resolve().parent.parent
OUT = REPOSITORY / "target/packages"
# What a project's own build may depend on, with the modules that those need.
LIBRARIES = ("safedir", "engine", "attacks", "reports", "harness")


def add_maven_repository(home: Path, version: str) -> None:
    """These are in no public repository, and a user of a package has no clone to install."""

    def add(module: str, source: Path, suffix: str) -> None:
        directory = home / "maven/dev/swaprace" / f"swaprace-{module}" / version
        directory.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, directory / f"swaprace-{module}-{version}.{suffix}")

    add("parent", REPOSITORY / "pom.xml", "pom")
    for module in LIBRARIES:
        add(module, REPOSITORY / module / "pom.xml", "pom")
        add(module, REPOSITORY / module / f"target/swaprace-{module}-{version}.jar", "jar")


def build(home: Path) -> list[Path]:
    shutil.copytree(REPOSITORY / "cli/target/dist/swaprace", home)
    runtime.add_to(home)
    said = subprocess.check_output([home / "bin/swaprace", "--version"], text=True)
    version = said.split()[-1]
    add_maven_repository(home, version)
    release = formats.Release(home, version, platform.machine(), runtime.oldest_glibc(home))
    OUT.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor() as pool:
        return list(pool.map(lambda wrap: wrap(release, OUT), formats.ALL))


def main() -> int:
    try:
        with tempfile.TemporaryDirectory() as scratch:
            for package in build(Path(scratch, "swaprace")):
                print(package.relative_to(REPOSITORY))
    except (OSError, subprocess.CalledProcessError) as failure:
        print(
            f"The packages cannot be built: {failure}\n"
            "They need a whole JDK, with jlink, on a machine where swaprace doctor passes.",
            file=sys.stderr,
        )
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
