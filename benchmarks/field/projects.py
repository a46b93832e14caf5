"""The projects of the field set."""

from dataclasses import dataclass

from .builds import Build, Gradle, Maven, Pytest
from .sources import DebianSource, Sdist, Source, SourceJars, SourceRelease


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
        DebianSource("zip4j", "2.11.5", "1"),
        # Failsafe runs the tests that work on files. The project's own profile leaves out those
        # that write archives of several gigabytes.
        Maven(("verify", "-Pskip-slow-tests")),
    ),
    Project(
        "maven-shared-utils",
        SourceRelease("org.apache.maven.shared:maven-shared-utils", "3.4.2"),
        # It names a host on the internet.
        Maven(("test", "-Drat.skip"), left_out=("PropertyUtilsTest",)),
    ),
    Project("dictzip", DebianSource("dictzip-java", "0.8.2", "4"), Gradle("dictzip.gradle")),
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
)
