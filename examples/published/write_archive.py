"""Write a tar archive for one sandbox: write_archive.py ARCHIVE OUTSIDE ENTRY...

An entry is "file", "directory/", "link -> destination" or "hard link => destination". In it,
$outside is the last name of OUTSIDE, $long is a name of 255 bytes, $deep is a path of eight long
names, and $back climbs out of such a path.
"""

import io
import sys
import tarfile
from pathlib import Path
from string import Template

LINKS = {" -> ": tarfile.SYMTYPE, " => ": tarfile.LNKTYPE}


def add(archive: tarfile.TarFile, entry: str) -> None:
    member = tarfile.TarInfo(entry)
    for arrow, kind in LINKS.items():
        if arrow in entry:
            member.type = kind
            member.name, member.linkname = entry.split(arrow)
            archive.addfile(member)
            return
    if entry.endswith("/"):
        member.type, member.mode = tarfile.DIRTYPE, 0o755
        archive.addfile(member)
    else:
        member.size = 3
        archive.addfile(member, io.BytesIO(b"new"))


path, outside, *entries = sys.argv[1:]
words = {
    "outside": Path(outside).name,
    "long": "n" * 255,
    "deep": "/".join(["d" * 240] * 8),
    "back": "/".join([".."] * 8),
}
with tarfile.open(path, "w") as output:
    for text in entries:
        add(output, Template(text).substitute(words))
