import re
import runpy
from pathlib import Path

import pytest


@pytest.mark.slow
def test_the_convolutional_example_finds_better_networks_than_the_slowest(capsys):
    runpy.run_path(str(Path(__file__).parents[2] / "examples" / "search_convolutions.py"))
    fastest, slowest, darts = map(float, re.findall(r"accuracy ([\d.]+)%", capsys.readouterr().out))
    assert min(fastest, darts) > slowest + 10
