"""Every operation through Rust, Python and Node, at a usual size and at ten times it. The worst growth comes first.

Usage: python benches/operations/growth.py [SEED]
"""

import sys
import tempfile
from itertools import product
from pathlib import Path

from players import PLAYERS, TABLE
from steps import all_steps
from tree import Texts, write_machine

# The usual and the large machine of each shape: how many there are of every item, and how deep its projects nest.
SHAPES = {"items": [(30, 3), (300, 3)], "depth": [(10, 3), (10, 30)]}
ROUNDS = 3
MOST_GROWTH = 12
# Below this, a ratio is noise.
SHORTEST_S = 0.0005


def one_round(interface: str, count: int, depth: int, seed: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        root, texts = Path(folder).resolve(), Texts(count, seed)
        write_machine(root, texts, depth)
        steps = all_steps(root, texts)
        if missing := set(TABLE) - {step.operation.split()[0] for step in steps}:
            sys.exit(f"These operations have no step: {', '.join(sorted(missing))}")
        return dict(zip((step.operation for step in steps), PLAYERS[interface](steps), strict=True))


def main(seed: int) -> None:
    rows = []
    for interface, (shape, sizes) in product(PLAYERS, SHAPES.items()):
        rounds = [[one_round(interface, count, depth, seed) for count, depth in sizes] for _ in range(ROUNDS)]
        for label in rounds[0][0]:
            usual, large = (min(times[label] for times in of_size) for of_size in zip(*rounds, strict=True))
            rows.append((large / max(usual, SHORTEST_S), label, f"{interface:6} {shape}", usual, large))
    for growth, label, run, usual, large in sorted(rows, reverse=True):
        print(f"{growth:5.1f} times  {label:42} {run} {usual * 1000:8.2f} ms {large * 1000:9.2f} ms")
    over = sum(row[0] > MOST_GROWTH for row in rows)
    print(f"{over} of {len(rows)} rows, for {len(TABLE)} operations, grow by more than {MOST_GROWTH} times.")


main(int(sys.argv[1]) if sys.argv[1:] else 0)
