"""Builds the prebuilt packages for Python, Node and C. See docs/reference/packages.md."""
