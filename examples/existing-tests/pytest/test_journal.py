"""Its own set-up and clean-up are racy too, which is no finding."""

from collections.abc import Iterator
from pathlib import Path

import journal
import pytest


@pytest.fixture
def log(tmp_path: Path) -> Iterator[Path]:
    file = tmp_path / "log"
    if not file.exists():
        file.write_text("a")
    yield file
    if not file.is_symlink():
        file.write_text("")


def test_appends(log: Path) -> None:
    journal.append(log, "b")
    assert log.read_text() == "ab"
