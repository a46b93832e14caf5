"""The projects of the field set."""

from dataclasses import dataclass

from .builds import Build, CargoTest, GoTest, Gradle, Maven, Npm, Pytest
from .sources import (
    Crate,
    DebianSource,
    GoModule,
    NpmPackage,
    Sdist,
    Source,
    SourceJars,
    SourceRelease,
)


@dataclass(frozen=True)
class Project:
    name: str
    source: Source
    build: Build
    # Swaprace is measured on it, but never tuned on it.
    held_aside: bool = False
    # Its plain suite takes minutes, so it is timed only when the project is measured.
    slow: bool = False


PROJECTS = (
    Project(
        "commons-io",
        # Later releases cannot be built by Maven 3.8.
        SourceJars("commons-io:commons-io", "2.20.0"),
        Maven(
            # What is published lacks files that the licence check wants.
            ("test", "-Drat.skip", "-Djacoco.skip", "-DargLine=-ea"),
            # These open sockets, or name hosts on the internet.
            left_out=("URIOriginTest*", "IOUtilsTest*", "XmlStreamReaderTest*"),
        ),
        slow=True,
    ),
    Project(
        "zip4j",
        DebianSource("zip4j", "2.11.5", "-1", "bookworm"),
        Maven(
            # Failsafe runs the tests that work on files. The project's own profile leaves out
            # those that write archives of several gigabytes.
            ("verify", "-Pskip-slow-tests"),
            # Its PowerMock fails on JDK 17, and Failsafe then runs no further class.
            left_out=("UnzipUtilIT",),
        ),
    ),
    Project(
        "maven-shared-utils",
        SourceRelease("org.apache.maven.shared:maven-shared-utils", "3.4.2"),
        # It names a host on the internet.
        Maven(("test", "-Drat.skip"), left_out=("PropertyUtilsTest",)),
    ),
    Project(
        "htsjdk",
        DebianSource("htsjdk", "4.1.3", "+dfsg-2", "trixie"),
        # The script says which of its tests run.
        Gradle("htsjdk.gradle"),
    ),
    Project("installer", Sdist("installer", "1.1.0"), Pytest()),
    Project(
        "filelock",
        Sdist("filelock", "3.20.0"),
        Pytest(
            (
                "pytest-asyncio==1.5.0",
                "pytest-mock==3.17.0",
                "pytest-timeout==2.4.0",
                "virtualenv==20.35.4",
            )
        ),
    ),
    Project(
        "proper-lockfile",
        DebianSource("node-proper-lockfile", "4.1.2", "-4", "trixie"),
        Npm(
            (
                "jest@29.7.0",
                "@segment/clear-timeouts@2.0.0",
                "delay@4.4.1",
                "execa@1.0.0",
                "mkdirp@0.5.6",
                "p-defer@2.1.0",
                "rimraf@2.7.1",
                "stable@0.1.8",
                "thread-sleep@2.2.0",
            ),
            ("jest", "--env", "node", "--runInBand"),
        ),
    ),
    Project(
        "automerge-nodefs",
        NpmPackage("@automerge/automerge-repo-storage-nodefs", "2.5.6"),
        Npm(("vitest@4.1.12",), ("vitest", "run"), sibling="@automerge/automerge-repo"),
    ),
    Project("lumberjack", GoModule("gopkg.in/natefinch/lumberjack.v2", "v2.2.1"), GoTest()),
    Project("fs_extra", Crate("fs_extra", "1.3.0"), CargoTest()),
    Project(
        "maven-filtering",
        SourceRelease("org.apache.maven.shared:maven-filtering", "3.3.1"),
        Maven(("test", "-Drat.skip")),
        held_aside=True,
    ),
    Project(
        "wheel",
        Sdist("wheel", "0.48.0"),
        Pytest(("packaging==26.4", "setuptools==80.9.0"), arguments=("tests",)),
        held_aside=True,
    ),
    Project(
        "diskcache",
        Sdist("diskcache", "5.6.3"),
        # These need Django, and files that are not published.
        Pytest(arguments=("--ignore=tests/test_djangocache.py", "--ignore=tests/test_doctest.py")),
    ),
    Project(
        "node-persist",
        NpmPackage("node-persist", "4.0.4"),
        Npm(("mocha@10.8.2", "chai@4.5.0", "rimraf@2.7.1"), ("mocha", "tests/")),
        held_aside=True,
    ),
    Project("diskv", GoModule("github.com/peterbourgon/diskv/v3", "v3.0.1"), GoTest()),
    Project("atomicwrites", Crate("atomicwrites", "0.4.4"), CargoTest(), held_aside=True),
)
