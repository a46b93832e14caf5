import tempfile
import unittest
from pathlib import Path

import logbook


class LogbookTest(unittest.TestCase):
    def setUp(self) -> None:
        directory = tempfile.TemporaryDirectory()
        self.addCleanup(directory.cleanup)
        self.log = Path(directory.name, "log")
        self.log.write_text("a")

    def test_appends(self) -> None:
        logbook.append(self.log, "b")
        self.assertEqual(self.log.read_text(), "ab")

    def test_starts_with_its_text(self) -> None:
        self.assertEqual(self.log.read_text(), "a")
