import inspect
import io
import json
from contextlib import redirect_stdout
from unittest import mock

import numpy as np
import pytest

from riskzoo.evaluate import InputError, decompose
from riskzoo.evaluate.cli.app import main
from riskzoo.evaluate.cli.commands.decompose import decompose as decompose_command
from riskzoo.evaluate.cli.commands.regenerate import regenerate
from riskzoo.evaluate.features.network import Network
from riskzoo.evaluate.records.extra_figures import VIEW_IMAGES
from riskzoo.evaluate.risk import from_images
from riskzoo.evaluate.risk.settings import BUDGETS, DRAWS, TWIN_EPOCHS
from support.images import blobs, write_splits

FIELDS = ("approx", "usability", "probe_gen", "enc_gen", "risk", "n_train", "n_test")


@pytest.fixture
def data(tmp_path):
    return "--data", write_splits(tmp_path / "photos"), "--image-size", 16


@pytest.fixture
def npz(tmp_path):
    (X, y), (X_test, y_test) = blobs(600), blobs(150, seed=1)
    np.savez(
        tmp_path / "[red]blobs.npz",
        train_features=X,
        train_labels=y,
        test_features=X_test,
        test_labels=y_test,
    )
    return tmp_path / "[red]blobs.npz"


def test_json_equals_the_function_and_a_second_run_extracts_nothing(cli, data, monkeypatch):
    first = cli("decompose", "INIT_RN18", *data, "--budgets", "3, 5", "--json")
    [printed] = json.loads(first.out)
    monkeypatch.setattr(Network, "forward", None)
    result = decompose("init_rn18", data[1], image_size=16, budgets=[3, 5])
    assert [printed[name] for name in ("encoder", *FIELDS)] == [
        "init_rn18@16",
        *(getattr(result, name) for name in FIELDS),
    ]
    assert [point["error"] for point in printed["few_shot"]] == [point.error for point in result.few_shot]
    assert "Extracting" in first.err


def test_exported_features_decompose_alike_and_trace_to_their_files(cli, data, tmp_path):
    file = tmp_path / "features.npz"
    assert "512" in cli("features", "init_rn18", *data, "--output", file).out
    with np.load(file) as saved:
        assert (saved["train_paths"][0], saved["train_labels"][0], saved["format_version"]) == (
            "train/one/012.png",
            "one",
            1,
        )
        assert json.loads(saved["origin"].item())["image_size"] == 16
    [exported], [direct] = (
        json.loads(cli("decompose", *args, "--budgets", "none", "--json").out)
        for args in (["--features", file], ["init_rn18", *data])
    )
    assert [exported[name] for name in FIELDS] == [direct[name] for name in FIELDS]
    assert exported["provenance"]["weights_digest"] == direct["provenance"]["weights_digest"]


def test_an_unlabelled_folder_exports(cli, data, tmp_path):
    done = cli(
        "features", "init_rn18@16", "--data", data[1] / "test/one", "--output", tmp_path / "f.npz", "--json"
    )
    assert json.loads(done.out) == [{"split": "train", "rows": 4, "dim": 512, "labelled": False}]


def test_the_table_has_the_figures_a_bar_a_forecast_and_a_sentence(cli, npz, tmp_path):
    [result] = json.loads(cli("decompose", "--features", npz, "--approx", "2%", "--json").out)
    text = cli(
        "decompose", "--features", npz, "--approx", "2", "--details", "--plot", tmp_path / "plot.png"
    ).out
    [row, _] = [line for line in text.splitlines() if line.startswith("[red]blobs ")]
    assert all(f"{result[name]:.2f} ±" in row for name in FIELDS[:5])
    assert "▒█" in row
    assert f"{result['forecast'][1]['error']:.1f} (" in text
    assert "extrapolation" in text
    assert "would remain however many photos you labelled" in text
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_one_failing_encoder_stops_no_other(cli, data):
    done = cli("decompose", "init_vits16:nothing", "init_rn18", *data, "--budgets", "500", "--image-size", 32)
    assert done.status == 2
    assert "Error (init_vits16:nothing@32): init_vits16 has no read-out" in done.err
    assert "init_rn18" in done.out
    assert "500-shot was skipped" in done.out


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ("decompose init_rn18", "Give encoders and --data"),
        ("decompose dino_rn5 --data .", "dino_rn50"),
        ("decompose init_rn18 --data nowhere", "does not exist"),
        ("decompose init_rn18 --data . --budgets few", "no label budget"),
        ("decompose --features nothing.npz", "nothing.npz"),
        ("features init_rn18 --data . --output a.csv", ".npz"),
    ],
)
def test_a_mistake_is_one_message_and_status_2(cli, args, message):
    done = cli(*args.split())
    assert (done.status, done.out, len(done.err.splitlines())) == (2, "", 1)
    assert message in done.err


@pytest.mark.parametrize(
    ("flags", "address"), [("--ray --json", "auto"), ("--json --ray", "auto"), ("--ray local", "local")]
)
def test_the_address_of_ray_may_be_left_out(cli, data, monkeypatch, flags, address):
    opened = mock.Mock(side_effect=InputError("The options are all that this test needs."))
    monkeypatch.setattr(from_images, "open_route", opened)
    cli("decompose", "init_rn18", *data, *flags.split())
    assert opened.call_args.kwargs["ray"] == address


def test_the_commands_defaults_are_the_librarys():
    """They are spelt out in the commands, which must not import torch to print their help."""
    first, second = (inspect.signature(command).parameters for command in (decompose_command, regenerate))
    for options in (first, second):
        assert (options["budgets"].default, options["draws"].default) == (",".join(map(str, BUDGETS)), DRAWS)
    assert (first["twin_epochs"].default, second["view_images"].default) == (TWIN_EPOCHS, None)
    assert str(VIEW_IMAGES) in second["view_images"].annotation.__metadata__[0].show_default


def test_a_terminal_without_unicode_still_gets_the_figures(cli, npz):
    [result] = json.loads(cli("decompose", "--features", npz, "--budgets", "none", "--json").out)
    with (
        redirect_stdout(io.TextIOWrapper(io.BytesIO(), "ascii")) as out,
        pytest.raises(SystemExit, match="0"),
    ):
        main(["decompose", "--features", str(npz), "--budgets", "none"])
    assert f"{result['risk']:.2f}".encode() in out.detach().getvalue()


def test_the_balanced_metric_and_the_classes_are_shown(cli, npz, tmp_path):
    job = "decompose", "--features", npz, "--budgets", "none", "--metric", "balanced"
    [result] = json.loads(cli(*job, "--json").out)
    text = " ".join(cli(*job, "--details", "--confusion", tmp_path / "confusion.png").out.split())
    assert (result["estimator"], result["provenance"]["metric"]) == ("curve", "balanced")
    assert f"{result['baseline']:.2f} {result['knn']:.2f}" in text
    assert f"2 50 {result['classes']['2']['recall']:.1f} {result['classes']['2']['precision']:.1f}" in text
    assert all(part in text for part in ("Balanced error", result["advice"]["text"], "Commonest confusions"))
    assert result["mistakes"]["confusions"]
    assert (tmp_path / "confusion.png").read_bytes().startswith(b"\x89PNG")


def test_several_encoders_get_one_recommendation_and_a_line_each(cli, data):
    done = cli("decompose", "init_rn18@16", "init_rn18@8", *data[:2], "--budgets", "none", "--details")
    assert sum(line.startswith(("init_rn18@16: ", "init_rn18@8: ")) for line in done.out.splitlines()) == 1
    assert done.out.count("paired test") + done.out.count("None of these encoders") == 1
