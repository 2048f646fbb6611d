"""A number is read as its table means it, or not at all."""

import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from riskzoo.evaluate import InputError
from riskzoo.evaluate.data.measurements import read_measurements
from riskzoo.evaluate.numerics.arrays import check_features
from riskzoo.evaluate.numerics.numerals import Numerals


@pytest.mark.filterwarnings("ignore:The table has whole numbers")
@given(
    values=st.lists(st.integers(-(10**7), 10**7), min_size=1, max_size=5),
    places=st.sampled_from([0, 1, 2, 4]),
    marks=st.sampled_from([".,", ",.", ". ", ",\N{NO-BREAK SPACE}", ".'"]),
)
def test_no_spelling_is_misread_and_the_option_settles_every_one(values, places, marks):
    values = [value / 10**places for value in values]
    cells = [f"{value:,.{places}f}".translate(str.maketrans(".,", marks)) for value in values]
    guessing, told = Numerals([cells], ";"), Numerals([cells], ";", marks[0])
    assert list(map(told.read, cells)) == values
    for cell, value in zip(cells, values, strict=True):
        assert (
            math.isnan(guessing.read(cell)) if guessing.is_ambiguous(cell) else guessing.read(cell) == value
        )


@pytest.mark.parametrize("text", ["env,x,y\na,850,1\nb,1.224,2\n", "env;x;y\na;1;1\nb;1.224;2\n"])
def test_a_point_that_may_mark_thousands_is_refused_until_the_mark_is_given(tmp_path, text):
    (file := tmp_path / "t.csv").write_text(text)
    with pytest.raises(InputError, match=r"Line 3 .* '1.224' for 'x'.*--decimal"):
        read_measurements(file, "y", "env")
    assert [read_measurements(file, "y", "env", decimal=mark).X["x"][1] for mark in ",."] == [1224, 1.224]


@pytest.mark.parametrize("mark", ".,")
def test_a_mark_that_appears_only_from_a_thousand_on_is_that_of_thousands(tmp_path, mark):
    (file := tmp_path / "t.csv").write_text(f"env;x;y\na;850;1\nb;1{mark}224;2\n")
    with pytest.warns(UserWarning, match="read as 1224"):
        assert read_measurements(file, "y", "env").X["x"].tolist() == [850, 1224]


def test_frames_of_nullable_numbers_and_truth_values_are_features():
    frame = pd.DataFrame({"a": [0.5, 2], "b": [True, False]})
    for each in (frame, frame.convert_dtypes()):
        assert np.array_equal(check_features(each), [[0.5, 1], [2, 0]])
    with pytest.raises(InputError, match="row 1, column 0"):
        check_features(pd.DataFrame({"a": [1.5, None], "b": [1, 2]}).convert_dtypes())
