"""A hub load beside a user's modules of the same names, beside another checkout, and in spawned workers."""

import json
import os
import subprocess
import sys

import pytest
import torch

from support.zoo_checkout import copy_checkout

PROGRAM = """
import importlib, json, sys
import torch
import torchvision  # With an older torch, this import adds a folder to sys.path.
from PIL import Image

NAMES = ("zoo", "metadata", "utils", "evaluate")


class Pictures(torch.utils.data.Dataset):
    def __init__(self, preprocess):
        self.preprocess = preprocess

    def __len__(self):
        return 2

    def __getitem__(self, at):
        return self.preprocess(Image.linear_gradient("L").rotate(90 * at))


def load(checkout):
    torch.hub.load(checkout, "results_df", source="local")
    return torch.hub.load(checkout, "init_rn18", source="local", image_size=32)


if __name__ == "__main__":
    seen, path = {}, list(sys.path)
    model, preprocess = load(sys.argv[1])
    seen["claimed"] = [name for name in (*NAMES, "riskzoo") if name in sys.modules]
    seen["same path"] = sys.path == path

    modules = {name: importlib.import_module(name) for name in NAMES}
    contents, path = {name: dict(vars(module)) for name, module in modules.items()}, list(sys.path)
    seen["owners"] = [getattr(module, "OWNER", None) for module in modules.values()]
    seen["has metrics"] = hasattr(modules["evaluate"], "EvaluationModule")
    load(sys.argv[2])
    seen["changed"] = [
        name for name in NAMES if (sys.modules[name], vars(modules[name])) != (modules[name], contents[name])
    ]
    seen["same path"] &= sys.path == path

    pictures = Pictures(preprocess)
    [batch] = torch.utils.data.DataLoader(pictures, 2, num_workers=1, multiprocessing_context="spawn")
    seen["same batch"] = torch.equal(batch, torch.stack([pictures[0], pictures[1]]))
    seen["features"] = model(batch).shape
    print(json.dumps(seen))
"""


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    """One program: a hub load, then the user's imports, then the first load from a second checkout."""
    folder = tmp_path_factory.mktemp("user")
    for name in ("zoo", "metadata", "utils"):
        (folder / f"{name}.py").write_text("OWNER = 'user'\n")
    (folder / "program.py").write_text(PROGRAM)
    checkouts = [copy_checkout(tmp_path_factory.mktemp("checkout")) for _ in range(2)]
    done = subprocess.run([sys.executable, folder / "program.py", *checkouts], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_modules_imported_after_a_load_are_the_users(seen):
    assert seen["claimed"] == []
    assert (seen["owners"], seen["has metrics"]) == (["user", "user", "user", None], True)


def test_modules_imported_before_a_load_stay_as_they_were(seen):
    assert (seen["changed"], seen["same path"]) == ([], True)


def test_preprocessing_works_in_a_spawned_worker(seen):
    assert (seen["same batch"], seen["features"]) == (True, [2, 512])


def crop(checkout):
    """What a checkout's record and code make of the preprocessing."""
    _, preprocess = torch.hub.load(str(checkout), "init_rn18", source="local")
    return type(preprocess.transforms[2]).__name__, preprocess.transforms[2].size[0]


def edit(checkout):
    for file, old, new in [
        ("zoo/records/initialized.yaml", "crop: 224", "crop: 200"),
        ("zoo/transforms.py", "CenterCrop", "RandomCrop"),
    ]:
        (checkout / file).write_text((checkout / file).read_text().replace(old, new))
    return checkout


def test_two_checkouts_do_not_mix_and_a_reload_runs_the_new_code(tmp_path):
    first, second = copy_checkout(tmp_path / "first"), edit(copy_checkout(tmp_path / "second"))
    assert [crop(first), crop(second), crop(first)] == [
        ("CenterCrop", 224),
        ("RandomCrop", 200),
        ("CenterCrop", 224),
    ]
    os.utime(edit(first) / "hubconf.py", (1, 1))  # A fresh download gives the file another time.
    assert crop(first) == ("RandomCrop", 200)
