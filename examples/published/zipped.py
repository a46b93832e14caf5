"""Read a zip's member as requests does, by a fixed name in /tmp before 2.33.0 (CVE-2026-25645)."""

import sys
from pathlib import Path

from requests.utils import extract_zipped_paths

print(Path(extract_zipped_paths(sys.argv[1])).read_text())
