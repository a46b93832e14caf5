"""Lay a project out in the work directory, unless it is there."""

import shutil
import sys
import tempfile
from pathlib import Path

from .builds import Place
from .projects import Project


def lay_out(project: Project, place: Place) -> None:
    """Start afresh if an earlier attempt was cut short, or the definition has changed."""
    definition = f"{project.source}\n{project.build}\n"
    stamp = place.directory / "laid-out"
    if stamp.exists() and stamp.read_text() == definition:
        return
    print(f"{project.name}: laying out", file=sys.stderr)
    if stamp.exists():
        shutil.rmtree(place.directory)
    elif place.directory.exists():
        sys.exit(f"{place.directory} is not this benchmark's. Move it, or keep the work elsewhere.")
    place.directory.mkdir(parents=True)
    stamp.touch()
    with tempfile.TemporaryDirectory(dir=place.directory) as downloads:
        project.source.fetch(place.project, Path(downloads))
    project.build.install(place)
    stamp.write_text(definition)
