"""Set a key with python-dotenv, which copied through a link before 1.2.2 (CVE-2026-28684)."""

import sys

from dotenv import set_key

set_key(sys.argv[1], "KEY", "value")
