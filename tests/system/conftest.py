"""System tests need further programs, and use the build that holds SENSEWIRE_PROGRAM."""

import sys
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
sys.path += [str(TESTS), str(TESTS / "e2e")]

from e2e.conftest import PROGRAM, ROOT, shared_sw, sw  # noqa: E402, F401
