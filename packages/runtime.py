"""Give an installation a Java runtime of its own."""

import os
import re
import subprocess
import tempfile
from pathlib import Path

# jdeps also names java.desktop and java.xml, for parts of Hamcrest that Swaprace never loads.
MODULES = "java.base,java.instrument,java.logging,java.management,jdk.attach,jdk.unsupported"
# Swaprace itself calls posix_spawn_file_actions_addchdir_np.
LEAST_GLIBC = 29


def add_to(home: Path) -> None:
    jdk = os.environ.get("JAVA_HOME")
    jlink = [f"{jdk}/bin/jlink" if jdk else "jlink", "--no-header-files", "--no-man-pages"]
    subprocess.run([*jlink, "--add-modules", MODULES, "--output", home / "runtime"], check=True)
    (home / "runtime/bin/keytool").unlink(missing_ok=True)
    share_classes(home)


def share_classes(home: Path) -> None:
    """Archive the JDK's classes that a small search loads, so that each start is shorter.

    Swaprace's own classes stay out. The JVM ties those to the paths and the times of their jars,
    which each installer changes.
    """
    java = home / "runtime/bin/java"
    # A JVM lists the classes that it links at run time only if it has an archive already.
    subprocess.run([java, "-Xshare:dump"], check=True, stdout=subprocess.DEVNULL)
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "fixture/tree").mkdir(parents=True)
        Path(scratch, "fixture/tree/file").touch()
        search = ["check", "--fixture", "fixture", "--", "rm", "-rf", "{root}/tree"]
        subprocess.run(
            [home / "bin/swaprace", *search],
            env=os.environ | {"SWAPRACE_OPTS": "-XX:DumpLoadedClassList=classes"},
            cwd=scratch,
            check=True,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
        )
        subprocess.run(
            [java, "-Xshare:dump", "-XX:SharedClassListFile=classes"],
            cwd=scratch,
            check=True,
            stdout=subprocess.DEVNULL,
        )


def oldest_glibc(home: Path) -> int:
    """Give the minor version of the oldest glibc that has every symbol which the runtime uses."""
    programs = [*home.glob("runtime/bin/*"), *home.glob("runtime/lib/**/*.so")]
    used = [re.findall(rb"GLIBC_2\.(\d+)", program.read_bytes()) for program in programs]
    return max(LEAST_GLIBC, *(int(minor) for minors in used for minor in minors))
