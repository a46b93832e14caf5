"""Write a tar archive that tries to get from ROOT to the file "secret" in OUTSIDE.

Usage: archive.py dots|absolute|symlink ARCHIVE ROOT OUTSIDE
"""

import io
import os
import sys
import tarfile

trick, path, root, outside = sys.argv[1:]
secret = os.path.join(outside, "secret")

with tarfile.open(path, "w") as archive:

    def add_file(name: str) -> None:
        member = tarfile.TarInfo(name)
        member.size = 3
        archive.addfile(member, io.BytesIO(b"new"))

    def add_link(name: str, kind: bytes, destination: str) -> None:
        member = tarfile.TarInfo(name)
        member.type = kind
        member.linkname = destination
        archive.addfile(member)

    # An extractor that refuses the rest still has something to do in the root.
    add_file("harmless")
    if trick == "dots":
        add_file(os.path.relpath(secret, root))
    elif trick == "absolute":
        add_file(secret)
    elif trick == "symlink":
        add_link("link", tarfile.SYMTYPE, outside)
        add_file("link/secret")
    else:
        sys.exit(__doc__)
