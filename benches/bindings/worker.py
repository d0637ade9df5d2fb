"""For each line of input, resolves a folder and prints the seconds that it took and the skills that it found."""

import sys
import time

from kendex_copilot import resolve

for _ in sys.stdin:
    start = time.perf_counter()
    skills = len(resolve(sys.argv[1], home=None, env={}, policy_dir=None, trust_folder=True).skills)
    print(time.perf_counter() - start, skills, flush=True)
