"""Save a note for each PUT on a loopback port.

Usage: notes.py vulnerable|fixed ROOT PORT
"""

import os
import sys
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, HTTPServer

VERSION, ROOT, PORT = sys.argv[1:]


def save_by_path(name: str, text: bytes) -> None:
    """Check the path, and then look it up again to write."""
    path = os.path.join(ROOT, "notes", name)
    if not os.path.realpath(path).startswith(ROOT + "/"):
        raise PermissionError(path)
    with open(path, "wb") as note:
        note.write(text)


def save_by_descriptor(name: str, text: bytes) -> None:
    """Pin each directory, and put a new file in the note's place."""
    root = os.open(ROOT, os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        notes = os.open("notes", os.O_DIRECTORY | os.O_NOFOLLOW, dir_fd=root)
    finally:
        os.close(root)
    try:
        with open(os.open(".new", os.O_WRONLY | os.O_CREAT | os.O_EXCL, dir_fd=notes), "wb") as new:
            new.write(text)
        os.rename(".new", name, src_dir_fd=notes, dst_dir_fd=notes)
    finally:
        os.close(notes)


class Notes(BaseHTTPRequestHandler):
    """Take the note's name from the last part of the URL."""

    def do_PUT(self) -> None:
        save = save_by_descriptor if VERSION == "fixed" else save_by_path
        text = self.rfile.read(int(self.headers["Content-Length"]))
        try:
            save(os.path.basename(self.path), text)
            self.send_response(HTTPStatus.NO_CONTENT)
        except OSError:
            self.send_response(HTTPStatus.FORBIDDEN)
        self.end_headers()


HTTPServer(("127.0.0.1", int(PORT)), Notes).serve_forever()
