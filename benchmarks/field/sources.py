"""Fetch a project's published sources from a package registry, and unpack them."""

import json
import shutil
import subprocess
import sys
import zipfile
from dataclasses import dataclass
from pathlib import Path

from agent import COPY


def call(command: list[str], directory: Path) -> None:
    """Run a step that must succeed, and keep its output apart from the table."""
    subprocess.run(command, cwd=directory, check=True, stdin=subprocess.DEVNULL, stdout=sys.stderr)


def unpack(archive: Path, project: Path) -> None:
    """Unpack an archive that holds one directory, which becomes the project."""
    unpacked = archive.parent / "unpacked"
    unpacked.mkdir()
    if archive.suffix == ".zip":
        # Python's zipfile drops the modes and the links, which tests of file code rely on.
        call(["unzip", "-q", str(archive)], unpacked)
    else:
        call(["tar", "--no-same-owner", "-xf", str(archive)], unpacked)
    (top,) = unpacked.iterdir()
    top.rename(project)


def artifact(coordinates: str, downloads: Path) -> Path:
    directory = downloads / coordinates.replace(":", "_")
    goal = [COPY, f"-Dartifact={coordinates}", f"-DoutputDirectory={directory}"]
    call(["mvn", "-B", "-q", *goal], downloads)
    return next(directory.iterdir())


@dataclass(frozen=True)
class SourceRelease:
    """A source-release zip of Maven Central."""

    name: str
    version: str

    def fetch(self, project: Path, downloads: Path) -> None:
        unpack(artifact(f"{self.name}:{self.version}:zip:source-release", downloads), project)


@dataclass(frozen=True)
class SourceJars:
    """The sources and test-sources jars of Maven Central, put where their POM expects them."""

    name: str
    version: str

    def fetch(self, project: Path, downloads: Path) -> None:
        coordinates = f"{self.name}:{self.version}"
        project.mkdir()
        for kind, part in (("sources", "main"), ("test-sources", "test")):
            with zipfile.ZipFile(artifact(f"{coordinates}:jar:{kind}", downloads)) as jar:
                for name in jar.namelist():
                    if not name.endswith("/") and not name.startswith("META-INF/"):
                        place = "java" if name.endswith(".java") else "resources"
                        jar.extract(name, project / "src" / part / place)
                    elif name.endswith(".txt"):
                        (project / Path(name).name).write_bytes(jar.read(name))
        shutil.copy(artifact(f"{coordinates}:pom", downloads), project / "pom.xml")


@dataclass(frozen=True)
class Sdist:
    """A source distribution of PyPI."""

    name: str
    version: str

    def fetch(self, project: Path, downloads: Path) -> None:
        download = [sys.executable, "-m", "pip", "download", "-q", "--no-deps"]
        call([*download, f"--no-binary={self.name}", f"{self.name}=={self.version}"], downloads)
        unpack(next(downloads.glob("*.tar.gz")), project)


@dataclass(frozen=True)
class DebianSource:
    """The upstream archive of a Debian source package, without Debian's patches."""

    name: str
    version: str
    # What Debian adds to the upstream version.
    suffix: str
    release: str

    def fetch(self, project: Path, downloads: Path) -> None:
        # Lists of its own need no root, and leave the system's as they are.
        for directory in ("lists/partial", "parts", "cache"):
            (downloads / directory).mkdir(parents=True)
        (downloads / "sources.list").write_text(f"deb-src {debian_mirror()} {self.release} main\n")
        places = {
            "Etc::SourceList": "sources.list",
            "Etc::SourceParts": "parts",
            "State::Lists": "lists",
            "Cache": "cache",
        }
        apt = ["apt-get", "-qq", *(f"-oDir::{key}={downloads / to}" for key, to in places.items())]
        call([*apt, "update"], downloads)
        package = f"{self.name}={self.version}{self.suffix}"
        call([*apt, "source", "--download-only", package], downloads)
        unpack(next(downloads.glob("*.orig.tar.*z")), project)


def debian_mirror() -> str:
    """Find the mirror that the system's apt uses."""
    command = ["apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)"]
    for mirror in subprocess.check_output(command, text=True).split():
        if mirror.endswith("/debian/"):
            return mirror
    sys.exit("apt knows no mirror of Debian. Add one to its sources, or name other projects.")


@dataclass(frozen=True)
class NpmPackage:
    """A package of npm that is published with its tests."""

    name: str
    version: str

    def fetch(self, project: Path, downloads: Path) -> None:
        call(["npm", "pack", "--silent", f"{self.name}@{self.version}"], downloads)
        unpack(next(downloads.glob("*.tgz")), project)


@dataclass(frozen=True)
class GoModule:
    """A module of Go's proxy."""

    name: str
    version: str

    def fetch(self, project: Path, downloads: Path) -> None:
        download = ["go", "mod", "download", "-json", f"{self.name}@{self.version}"]
        cached = json.loads(subprocess.check_output(download, cwd=downloads))["Dir"]
        # The cache is read-only, and a checkout is not.
        call(["cp", "-r", "--no-preserve=mode", cached, str(project)], downloads)


@dataclass(frozen=True)
class Crate:
    """A crate of Rust's registry."""

    name: str
    version: str

    def fetch(self, project: Path, downloads: Path) -> None:
        call(["cargo", "init", "-q", "--vcs=none", "--name=user"], downloads)
        call(["cargo", "add", "-q", f"{self.name}@={self.version}"], downloads)
        listing = subprocess.check_output(
            ["cargo", "metadata", "--format-version=1"], cwd=downloads
        )
        (manifest,) = (
            Path(package["manifest_path"])
            for package in json.loads(listing)["packages"]
            if package["name"] == self.name
        )
        shutil.copytree(manifest.parent, project)


Source = SourceRelease | SourceJars | Sdist | DebianSource | NpmPackage | GoModule | Crate
