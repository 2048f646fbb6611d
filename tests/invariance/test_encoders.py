import json
import runpy
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from riskzoo import evaluate
from riskzoo.evaluate import InputError
from support import ROOT

TIES = {"[red]north": 1.0, "south": 0.95, "west": 0.3}
FASHION = Path("/usr/share/datasets/fashion-mnist")


def colour(batch):
    return batch.mean(dim=(2, 3))


def shape(batch):
    return colour(batch)[:, 1:2]


def broken(batch):
    raise RuntimeError("out of order")


ENCODERS = {"colour": colour, "shape": shape}


@pytest.fixture(scope="module")
def sites(tmp_path_factory):
    """Green tells the class with some noise everywhere; red agrees with it as each site's tie says."""
    root, rng, lines = tmp_path_factory.mktemp("sites"), np.random.default_rng(0), ["path,label,env"]
    for site, tie in TIES.items():
        for row in range(150):
            label = row % 2
            red, green = 200 * (label if rng.random() < tie else 1 - label), rng.normal(100 + 40 * label, 20)
            file = root / site / ("cat", "dog")[label] / f"{row:03}.png"
            file.parent.mkdir(parents=True, exist_ok=True)
            Image.new("RGB", (8, 8), (red, int(green), row)).save(file)
            lines.append(f"{file.relative_to(root)},{file.parent.name},{site}")
    (root / "manifest.csv").write_text("\n".join([lines[0], *sorted(lines[1:])]))
    return root


@pytest.fixture(scope="module")
def table(sites):
    return evaluate.invariance(ENCODERS, sites, precision="fp32")


def test_ranks_the_encoder_that_cannot_see_the_cue_first(table):
    assert list(table.index) == ["shape", "colour"]
    assert table.loc["colour", "worst_env"] == "west"
    assert table.loc["colour", "p_value"] < 0.05 < table.loc["shape", "p_value"]
    assert table.attrs["rows"] == dict.fromkeys(TIES, 150)


def test_folders_manifests_and_datasets_agree(sites, table):
    files = sorted(sites.glob("*/*/*.png"), key=str)
    dataset = [(Image.open(file).convert("RGB"), file.parent.name) for file in files]
    for data, env in ((sites / "manifest.csv", None), (dataset, [file.parts[-3] for file in files])):
        other = evaluate.invariance({"shape": shape}, data, environments=env, precision="fp32")
        assert other.loc["shape"].to_dict() == table.loc["shape"].to_dict()


def test_select_ranks_by_the_worst_error(sites, table):
    chosen = evaluate.select(ENCODERS, sites, by="invariance", all_images=True, precision="fp32")
    assert chosen["score"].to_dict() == pytest.approx(table["worst_error"].to_dict())
    assert chosen.index[0] == "shape"


def test_one_failure_loses_no_other_result(sites):
    with pytest.warns(UserWarning, match="broken is left out.*out of order"):
        table = evaluate.invariance({"broken": broken, "shape": shape}, sites)
    assert table["worst_error"].isna().to_dict() == {"shape": False, "broken": True}
    assert list(table.index) == ["shape", "broken"]
    assert "out of order" in table.loc["broken", "failure"]
    with pytest.raises(InputError, match="no device"):
        evaluate.invariance(ENCODERS, sites, device="abacus")


def test_the_command_prints_what_it_measures(cli, sites):
    arguments = "--data", sites, "--image-size", 8
    [row] = json.loads(cli("invariance", "init_rn18", *arguments, "--json").out)
    assert (row["encoder"], row["image_size"], list(row["errors"])) == ("init_rn18@8", 8, list(TIES))
    assert row["gap"] == max(row["errors"].values()) - row["in_distribution_error"]
    run = cli("invariance", "init_rn18", "init_rn18:nonsense@9", *arguments)
    assert run.status == 2
    assert row["mean_error"] == pytest.approx(np.mean(list(row["errors"].values())))
    assert run.out.split()[:5] == ["encoder", *TIES, "mean"]
    assert run.out.splitlines()[2].split()[1:4] == [f"{error:.1f}" for error in row["errors"].values()]
    assert "Residuals differ between environments (p <= 0.05): init_rn18@8." in run.out
    assert "Could not be measured: init_rn18:nonsense@9." in run.out


def test_images_without_environments_are_refused(cli, sites):
    run = cli("invariance", "init_rn18", "--data", sites / "south")
    assert run.status == 2
    assert "ENVIRONMENT/CLASS/image" in run.err


@pytest.mark.slow
@pytest.mark.weights
@pytest.mark.skipif(not FASHION.exists(), reason="needs Debian's dataset-fashion-mnist")
def test_on_tinted_fashion_mnist_invariance_picks_the_encoder_that_survives_a_reversed_cue():
    task = runpy.run_path(str(ROOT / "benchmarks/colour_cue.py"))
    table, picks = task["compare"](
        task["load_images"](FASHION), task["candidates"](), task["SETTINGS"]["wide"], 0
    )
    assert picks == {"invariance": "grey", "probe": "colour"}
    assert (
        table.loc["grey", "reversed"]
        < table.loc["colour", "reversed"] - 4 * table.loc["grey", "worst_error_se"]
    )
