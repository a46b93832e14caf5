"""Take a lock with filelock, which followed links before 3.20.1 (CVE-2025-68146)."""

import sys

from filelock import FileLock

with FileLock(sys.argv[1], timeout=0):
    print("locked")
