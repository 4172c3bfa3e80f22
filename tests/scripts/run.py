"""Runs one module of unittest tests for CTest, which is told if all of them were skipped."""

import sys
import unittest
from pathlib import Path

SKIPPED = 77

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "scripts"))
result = unittest.main(module=None, exit=False, verbosity=2).result
if not result.wasSuccessful():
    sys.exit(1)
sys.exit(SKIPPED if len(result.skipped) >= result.testsRun else 0)
