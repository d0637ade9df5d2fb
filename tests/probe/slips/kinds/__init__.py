"""One file for each kind of item: a function that adds a working item to a set-up, and the slips that people make."""
