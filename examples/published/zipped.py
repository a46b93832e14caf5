"""Read a zip's member as requests does, by a fixed name in /tmp before 2.33.0 (CVE-2026-25645)."""

import sys
from pathlib import Path

from requests.utils import extract_zipped_paths

extracted = extract_zipped_paths(sys.argv[1])  # type: ignore[no-untyped-call]
print(Path(extracted).read_text())
