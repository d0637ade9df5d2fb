import dataclasses
import pickle
import subprocess
import sys
import typing

import pytest

import kendex_copilot as copilot


def test_every_name_loads_and_every_annotation_resolves():
    exported = [getattr(copilot, name) for name in copilot.__all__]
    classes = [each for each in exported if dataclasses.is_dataclass(each)]
    assert copilot.Diagnostic in classes
    for cls in classes:
        assert {field.name for field in dataclasses.fields(cls)} <= typing.get_type_hints(cls).keys()
    with pytest.raises(AttributeError):
        copilot.reslove  # noqa: B018


def test_an_area_loads_only_when_it_is_used():
    script = "import sys, kendex_copilot; kendex_copilot.StreamDecoder(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], check=True, capture_output=True, text=True).stdout.split()
    assert "kendex_copilot._generated.headless" in loaded
    assert not {"kendex_copilot._generated.guard", "kendex_copilot._generated.resolve"} & set(loaded)


@pytest.mark.parametrize(
    "first_use",
    [
        "assert loaded == pickle.loads(data) and loaded != copilot.VerdictDeny(reason='other')",
        "assert hash(loaded) == hash(pickle.loads(data))",
        "assert dataclasses.replace(loaded, reason='b').reason == 'b'",
        "assert repr(loaded) == \"VerdictDeny(reason='a')\"",
        "try: loaded.reason = 'b'\nexcept dataclasses.FrozenInstanceError: pass\nassert loaded.reason == 'a'",
        "@dataclasses.dataclass(frozen=True)\nclass Own(copilot.VerdictDeny): n: int\nassert Own(1, reason='a').n",
    ],
)
def test_a_class_is_a_whole_dataclass_whatever_its_first_use(first_use):
    data = pickle.dumps(copilot.VerdictDeny(reason="a"))
    start = f"import dataclasses, pickle, kendex_copilot as copilot\ndata = {data!r}\nloaded = pickle.loads(data)\n"
    subprocess.run([sys.executable, "-c", start + first_use], check=True)
