"""Working set-ups with one slip each. The real CLI shows what the slip costs, and the library must say so.

See "Generated slips" in docs/contributing/conformance.md. The slips are in `kinds/`, one file for each kind of item.
"""
