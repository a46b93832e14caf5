"""Make unpacked sources ready for their tests, and say how the tests are run."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from .sources import call

REPOSITORY = Path(__file__).resolve().parents[2]
PYTEST = ("pytest==9.2.0",)


@dataclass(frozen=True)
class Place:
    """The directory of one project. Only the sources lie where its tests run."""

    directory: Path

    @property
    def project(self) -> Path:
        return self.directory / "project"

    @property
    def tools(self) -> Path:
        return self.directory / "tools"

    @property
    def home(self) -> Path:
        return self.directory / "home"

    @property
    def first_reports(self) -> Path:
        """Hold what the first run wrote, since a second may race some lines again."""
        return self.directory / "first-report"

    @property
    def path(self) -> str:
        return f"{self.tools / 'bin'}{os.pathsep}{os.environ['PATH']}"


@dataclass(frozen=True)
class Maven:
    """The project's own POM. `left_out` holds patterns of test classes."""

    # The exit statuses that say that the tests ran, though some may have failed.
    RAN = (0,)

    arguments: tuple[str, ...] = ("test",)
    left_out: tuple[str, ...] = ()

    def command(self) -> list[str]:
        # Some tests fail as root, or on a newer JDK than their project knew.
        options = ["-Dmaven.test.failure.ignore"]
        if self.left_out:
            options += [f"-D{plugin}.excludesFile=excluded" for plugin in ("surefire", "failsafe")]
        return ["mvn", "-B", "-ntp", *self.arguments, *options]

    def variables(self, place: Place) -> dict[str, str]:
        return {}

    def install(self, place: Place) -> None:
        if self.left_out:
            patterns = "".join(f"**/{name}.java\n" for name in self.left_out)
            (place.project / "excluded").write_text(patterns)
        call([*self.command(), "-q", "-DskipTests"], place.project)


@dataclass(frozen=True)
class Gradle:
    """The Gradle of .ci/tools. `script` is a file beside this one, and replaces build.gradle."""

    RAN = (0,)

    script: str

    def __repr__(self) -> str:
        # A changed script is a changed definition, so the project is laid out again.
        return f"Gradle({self.file.read_text()!r})"

    @property
    def file(self) -> Path:
        return Path(__file__).with_name(self.script)

    def command(self) -> list[str]:
        return ["gradle", "--no-daemon", "--console=plain", "test"]

    def variables(self, place: Place) -> dict[str, str]:
        return {"PATH": place.path, "GRADLE_USER_HOME": str(place.tools / "gradle")}

    def install(self, place: Place) -> None:
        tools = os.environ.get("SWAPRACE_TOOLS") or subprocess.check_output(
            [REPOSITORY / ".ci/tools"], text=True
        )
        gradle = place.tools / "bin/gradle"
        gradle.parent.mkdir(parents=True)
        gradle.symlink_to(Path(tools.strip(), "gradle/bin/gradle").resolve(strict=True))
        shutil.copy(self.file, place.project / "build.gradle")
        home = f"--gradle-user-home={place.tools / 'gradle'}"
        call([str(gradle), "-q", "--no-daemon", home, "testClasses"], place.project)


@dataclass(frozen=True)
class Pytest:
    """A virtual environment with the packages that the tests need."""

    RAN = (0, 1)

    packages: tuple[str, ...] = ()
    arguments: tuple[str, ...] = ()

    def command(self) -> list[str]:
        return ["pytest", *self.arguments]

    def variables(self, place: Place) -> dict[str, str]:
        return {"PATH": place.path, "HOME": str(place.home)}

    def install(self, place: Place) -> None:
        call([sys.executable, "-m", "venv", str(place.tools)], place.directory)
        # Editable, as its developers have it: what lies in site-packages counts as a library.
        install = [str(place.tools / "bin/pip"), "install", "-q", "--editable", "."]
        call([*install, *PYTEST, *self.packages], place.project)


@dataclass(frozen=True)
class Npm:
    """The project's own dependencies, and of its tools only `packages`, which hold the runner."""

    RAN = range(128)

    packages: tuple[str, ...]
    arguments: tuple[str, ...]
    # A package that its tests expect beside it, as in the repository that both come from.
    sibling: str = ""

    def command(self) -> list[str]:
        return ["npx", *self.arguments]

    def variables(self, place: Place) -> dict[str, str]:
        return {"HOME": str(place.home), "npm_config_update_notifier": "false"}

    def install(self, place: Place) -> None:
        # Its linters and its tools for releases may no longer install.
        call(["npm", "pkg", "delete", "devDependencies"], place.project)
        install = ["npm", "install", "--silent", "--no-package-lock", "--ignore-scripts"]
        call([*install, *self.packages], place.project)
        if self.sibling:
            installed = place.project / "node_modules" / self.sibling
            shutil.copytree(installed / "src", place.directory / installed.name / "src")
            # It only includes that repository's own, which is not published.
            (place.project / "vitest.config.ts").unlink()


@dataclass(frozen=True)
class GoTest:
    """The package at the top of a module."""

    RAN = (0, 1)

    def command(self) -> list[str]:
        return ["go", "test", "-count=1", "."]

    def variables(self, place: Place) -> dict[str, str]:
        return {}

    def install(self, place: Place) -> None:
        call(["go", "test", "-mod=mod", "-run=^$", "."], place.project)


@dataclass(frozen=True)
class CargoTest:
    """The unit and integration tests of a crate."""

    RAN = (0, 101)

    def command(self) -> list[str]:
        return ["cargo", "test", "--offline", "--tests", "--no-fail-fast"]

    def variables(self, place: Place) -> dict[str, str]:
        return {}

    def install(self, place: Place) -> None:
        call(["cargo", "test", "-q", "--tests", "--no-run"], place.project)


Build = Maven | Gradle | Pytest | Npm | GoTest | CargoTest
