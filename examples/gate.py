"""A CI gate: fails when Copilot would not do what a checkout's customizations say, with GitHub annotations.

Usage: python examples/gate.py [DIR] [--mode interactive|prompt]

`kendex-copilot check --format github` does the same. Start from this file to add rules of your own.
"""

import argparse
import sys

import kendex_copilot as copilot

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("dir", nargs="?", default=".")
parser.add_argument("--mode", choices=["interactive", "prompt"], default="interactive")
arguments = parser.parse_args()
try:
    report = copilot.check(arguments.dir, mode=arguments.mode)
except copilot.KendexCopilotError as error:
    print(f"::error title={error.code}::{copilot.printable(error.message)}")
    sys.exit(2)
print(copilot.format_report(report, "github"), end="")
sys.exit(0 if report.passed else 1)
