"""Runs the extension's unit tests in gdb's own Python: gdb -batch -x run.py, in the build

It prints a line for each test as DejaGnu would, and the details of a failure on standard error.
"""

import sys
import unittest
from pathlib import Path

import gdb

HERE = Path(__file__).resolve().parent
sys.dont_write_bytecode = True
sys.path.insert(0, str(HERE.parents[2] / "lib/debug/gdb"))

from cldbg_gdb.core import evaluator

evaluator.load(Path.cwd())  # The build's folder.


class Result(unittest.TestResult):
    def addSuccess(self, test):
        print(f"PASS: extension: {test.id()}")


result = Result()
unittest.defaultTestLoader.discover(str(HERE)).run(result)
for test, details in result.failures + result.errors:
    print(f"FAIL: extension: {test.id()}")
    print(test.id(), details, file=sys.stderr)
gdb.execute(f"quit {0 if result.testsRun and result.wasSuccessful() else 1}")
