"""Builds for Windows on Linux, and runs the results and the CLI's Windows build under Wine.

See docs/contributing/README.md.
"""
