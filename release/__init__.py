"""Builds the prebuilt packages for Python, Node and C. See docs/contributing/packages.md."""
