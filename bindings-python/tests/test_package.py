import dataclasses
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
    assert "kendex_copilot._generated.guard" not in loaded
