"""`zoo` and `metadata` each have a YAML reader, and the two read and write a value alike."""

import pytest

from riskzoo.metadata import documents as of_metadata
from riskzoo.zoo import documents as of_zoo

VALUES = {
    "0100": 100, "089": 89, "-07": -7, "1_000": 1000, "1e-6": 1e-6, "12E3": 12000.0, ".5e1": 5.0, "0.10": 0.1,
    "12:30": "12:30", "1:30.5": "1:30.5", "0x10": "0x10", "0b11": "0b11", ".inf": ".inf", "'089'": "089",
}  # fmt: skip


@pytest.fixture
def read_both(tmp_path):
    def read(line):
        (file := tmp_path / "a.yaml").write_text(f"version: 1\nsection:\n  {line}")
        [first] = of_zoo.read(file, "section")
        file.write_text(f"schema: 1\n{line}")
        return [repr(content["value"]) for content in (first, of_metadata.read(file))]

    return read


@pytest.mark.parametrize(("text", "value"), VALUES.items())
def test_both_read_numbers_as_decimal_and_quote_text_that_looks_like_one(read_both, text, value):
    assert read_both(f"value: {text}") == [repr(value)] * 2
    for line in (of_zoo.dump({"value": text}, inline=False), of_metadata.dump({"value": text})):
        assert read_both(line) == [repr(text)] * 2
