"""The compatibility gate: holds this checkout to what each release offered. See docs/reference/compatibility.md."""
