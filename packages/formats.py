"""Write an installation as an archive, a wheel and an npm package."""

import base64
import hashlib
import io
import json
import os
import tarfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

SUMMARY = "Find file-system races (TOCTOU) by making them happen."
NPM_PROCESSORS = {"x86_64": "x64", "aarch64": "arm64"}
# Every installer puts a wheel's scripts in PREFIX/bin, and its data in PREFIX. No Python starts in
# between, since one would change the locale and the signals that the user's tests inherit.
WHEEL_SCRIPT = b"""#!/bin/sh
exec "$(dirname "$(readlink -f "$0")")/../libexec/swaprace/bin/swaprace" "$@"
"""


class Entry(NamedTuple):
    name: str
    content: bytes
    mode: int = 0o644


class Release(NamedTuple):
    home: Path
    version: str
    processor: str
    glibc: int

    def entries(self, top: str) -> Iterator[Entry]:
        """A link becomes a copy, since neither pip nor npm installs one."""
        for path in sorted(self.home.rglob("*")):
            if path.is_file():
                mode = 0o755 if os.access(path, os.X_OK) else 0o644
                yield Entry(f"{top}/{path.relative_to(self.home)}", path.read_bytes(), mode)


def write_tar(file: Path, entries: list[Entry]) -> Path:
    with tarfile.open(file, "w:gz", compresslevel=6) as tar:
        for entry in entries:
            header = tarfile.TarInfo(entry.name)
            header.size, header.mode = len(entry.content), entry.mode
            tar.addfile(header, io.BytesIO(entry.content))
    return file


def archive(release: Release, out: Path) -> Path:
    name = f"swaprace-{release.version}-linux-{release.processor}.tar.gz"
    return write_tar(out / name, list(release.entries("swaprace")))


def npm_package(release: Release, out: Path) -> Path:
    manifest = {
        "name": "swaprace",
        "version": release.version,
        "description": SUMMARY,
        "bin": {"swaprace": "bin/swaprace"},
        "os": ["linux"],
        "cpu": [NPM_PROCESSORS[release.processor]],
        "libc": ["glibc"],
    }
    described = Entry("package/package.json", json.dumps(manifest, indent=2).encode())
    entries = [described, *release.entries("package")]
    return write_tar(out / f"swaprace-{release.version}.tgz", entries)


def record_line(entry: Entry) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(entry.content).digest()).rstrip(b"=")
    return f"{entry.name},sha256={digest.decode()},{len(entry.content)}\n"


def wheel(release: Release, out: Path) -> Path:
    stem = f"swaprace-{release.version}"
    tag = f"py3-none-manylinux_2_{release.glibc}_{release.processor}"
    metadata = (
        f"Metadata-Version: 2.1\nName: swaprace\nVersion: {release.version}\nSummary: {SUMMARY}\n"
    )
    layout = f"Wheel-Version: 1.0\nGenerator: swaprace\nRoot-Is-Purelib: false\nTag: {tag}\n"
    entries = [
        *release.entries(f"{stem}.data/data/libexec/swaprace"),
        Entry(f"{stem}.data/scripts/swaprace", WHEEL_SCRIPT, 0o755),
        Entry(f"{stem}.dist-info/METADATA", metadata.encode()),
        Entry(f"{stem}.dist-info/WHEEL", layout.encode()),
    ]
    record = f"{stem}.dist-info/RECORD"
    entries.append(Entry(record, f"{''.join(map(record_line, entries))}{record},,\n".encode()))
    file = out / f"{stem}-{tag}.whl"
    with zipfile.ZipFile(file, "w") as packed:
        for entry in entries:
            header = zipfile.ZipInfo(entry.name)
            header.external_attr = (0o100000 | entry.mode) << 16
            packed.writestr(header, entry.content, zipfile.ZIP_DEFLATED)
    return file


ALL = (archive, wheel, npm_package)
