"""Records read numbers as they look, and write text so that it stays text."""

import pytest

from riskzoo.zoo.reader import Reader, dump

VALUES = {
    "0100": 100, "089": 89, "-07": -7, "1_000": 1000, "1e-6": 1e-6, "12E3": 12000.0, ".5e1": 5.0, "0.10": 0.1,
    "12:30": "12:30", "1:30.5": "1:30.5", "0x10": "0x10", "0b11": "0b11", ".inf": ".inf", "'089'": "089",
}  # fmt: skip


@pytest.mark.parametrize(("text", "value"), VALUES.items())
def test_numbers_are_decimal_and_text_that_looks_like_one_is_quoted(tmp_path, text, value):
    (file := tmp_path / "a.yaml").write_text(f"version: 1\nplain: {text}\n{dump({'written': text})}")
    assert repr(Reader("version", ValueError).read(file)) == repr({"plain": value, "written": text})
