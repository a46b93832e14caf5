"""Clean up a link in a read-only directory, which was followed before 3.11.8 (CVE-2023-6597)."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

parent, destination = sys.argv[1:]
with TemporaryDirectory(dir=parent) as name:
    locked = Path(name, "locked")
    locked.mkdir()
    (locked / "link").symlink_to(destination)
    locked.chmod(0o500)
