"""What the CLI does with a hook's output, on every event whose answer has an effect.

See docs/reference/testing-hooks.md.
"""
