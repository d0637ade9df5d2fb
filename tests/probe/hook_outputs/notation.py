"""In a recording, `«x*12000»` is a long run of one character, and `«ff»` is one byte."""

import re


def expanded(text: str) -> bytes:
    with_runs = re.sub(r"«(.)\*(\d+)»", lambda run: run[1] * int(run[2]), text)
    return re.sub("«([0-9a-f]{2})»".encode(), lambda byte: bytes.fromhex(byte[1].decode()), with_runs.encode())


def shortened(text: str) -> str:
    return re.sub(r"([xé😀 ])\1{99,}", lambda run: f"«{run[1]}*{len(run[0])}»", text)
