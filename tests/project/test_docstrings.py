"""Every public function explains its arguments and its result, and has an example that runs."""

import doctest
import inspect
import re
from contextlib import chdir

import pytest

from riskzoo import evaluate, metadata, zoo
from support import ROOT
from support.images import digits, write_folder, write_splits

MODULES = zoo, metadata, evaluate, evaluate.selection, evaluate.analysis
PUBLIC = (inspect.unwrap(getattr(module, name)) for module in MODULES for name in module.__all__)
FUNCTIONS = {function.__name__: function for function in PUBLIC if inspect.isfunction(function)}


class StatedOutput(doctest.OutputChecker):
    """An example that states no output may print anything."""

    def check_output(self, want, got, flags):
        return not want or super().check_output(want, got, flags)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_has_arguments_a_result_and_an_example(name):
    text, signature = inspect.getdoc(FUNCTIONS[name]), inspect.signature(FUNCTIONS[name])
    arguments = "".join(re.findall(r"^Args:\n((?:    .*\n)+)", text, re.MULTILINE))
    assert re.findall(r"^    (\w+): ", arguments, re.MULTILINE) == list(signature.parameters)
    assert "\nReturns:\n" in text or signature.return_annotation is None
    assert f".{name}(" in text.partition("\nExamples:\n")[2]


@pytest.mark.slow
@pytest.mark.weights
@pytest.mark.parametrize("name", FUNCTIONS)
def test_an_example_runs(name, tmp_path):
    write_splits(tmp_path / "photos", classes=4)
    for number, site in enumerate(("east", "west")):
        write_folder(tmp_path / "hospitals" / site, digits(2, 8, skip=8 * number))
    exec(re.search(r"```python\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.DOTALL)[1], names := {})
    example = doctest.DocTestParser().get_doctest(inspect.getdoc(FUNCTIONS[name]), names, name, None, 0)
    with chdir(tmp_path):
        assert doctest.DocTestRunner(StatedOutput(), verbose=False).run(example).failed == 0
