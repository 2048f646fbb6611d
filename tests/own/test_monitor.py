import copy
import importlib
import random
import runpy

import numpy as np
import pytest
import torch
from sklearn.neighbors import KNeighborsClassifier
from torch import nn

from riskzoo import evaluate
from support import ROOT
from support.images import digits, linear_encoder

TRAIN, TEST = digits(6, 12), digits(6, 10, skip=40)


def model():
    return nn.Sequential(linear_encoder(dim=6), nn.BatchNorm1d(6), nn.Dropout())


def test_the_figures_are_those_of_independent_calls():
    figures, result = (
        evaluate.monitor(model(), TRAIN, TEST),
        evaluate.decompose(model(), TRAIN, TEST, budgets=()),
    )
    train, test = (evaluate.extract_features(model(), pairs)["train"] for pairs in (TRAIN, TEST))
    votes = KNeighborsClassifier(20, metric="cosine", weights=lambda distances: np.exp(-distances / 0.07))
    knn = 100 - 100 * votes.fit(train.values.astype(float), train.labels).score(
        test.values.astype(float), test.labels
    )
    shares = (singular := np.linalg.svd(train.values.astype(float), compute_uv=False)) / singular.sum()
    truth = {"knn_error": knn, "probe_error": result.risk, "floor": result.floor}
    assert figures == pytest.approx(truth | {"rankme": np.exp(-shares @ np.log(shares))}, rel=1e-4)


def test_it_leaves_no_trace_and_repeats_itself(cache, capsys):
    def noisy(picture):
        noise = random.random() + np.random.rand() + torch.rand(3, 8, 8)  # noqa: NPY002
        return torch.tensor(np.array(picture) / 255).float() + 0.1 * noise

    def states():
        return random.getstate(), np.random.get_state()[1:3][1], torch.get_rng_state().tolist()  # noqa: NPY002

    (module := model())[1].eval()
    before, weights = states(), copy.deepcopy(module.state_dict())
    first = evaluate.monitor((module, noisy), TRAIN)
    assert states() == before and [part.training for part in module] == [True, False, True]
    torch.testing.assert_close(module.state_dict(), weights, rtol=0, atol=0)
    assert not list(cache.iterdir()) and capsys.readouterr() == ("", "")
    torch.rand(1)
    assert evaluate.monitor((module, noisy), TRAIN) == first


@pytest.mark.parametrize("package", ["lightning.pytorch", "pytorch_lightning"])
@pytest.mark.filterwarnings("ignore")
def test_the_callback_logs_and_changes_no_step(package):
    lightning = importlib.import_module(package)

    class Learner(lightning.LightningModule):
        def __init__(self):
            super().__init__()
            self.backbone = model()

        def training_step(self, batch):
            return (self.backbone(batch) - 1).square().mean()

        def configure_optimizers(self):
            return torch.optim.SGD(self.parameters(), 0.1)

    def train(*callbacks):
        torch.manual_seed(0)
        quiet = dict.fromkeys(
            ("logger", "enable_checkpointing", "enable_progress_bar", "enable_model_summary"), False
        )
        trainer = lightning.Trainer(max_epochs=4, accelerator="cpu", callbacks=list(callbacks), **quiet)
        trainer.fit(
            learner := Learner(), torch.utils.data.DataLoader(torch.rand(16, 3, 8, 8), 8, shuffle=True)
        )
        return learner, trainer.callback_metrics

    watched, logged = train(callback := evaluate.monitor_callback(TRAIN, TEST, every=2))
    torch.testing.assert_close(watched.state_dict(), train()[0].state_dict(), rtol=0, atol=0)
    assert list(callback.history) == [2, 4]
    assert callback.history[4] == evaluate.monitor(watched.backbone, TRAIN, TEST)
    assert logged["monitor/floor"] == pytest.approx(callback.history[4]["floor"])
    with pytest.raises(evaluate.InputError, match="no attribute 'trunk'"):
        train(evaluate.monitor_callback(TRAIN, encoder="trunk"))


@pytest.mark.slow
def test_the_example_shows_pretraining_lower_the_error(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples")
    example = runpy.run_path(ROOT / "examples/monitor_pretraining.py")
    history = example["track"](epochs=12, every=12)
    assert history.loc[12, "probe_error"] < history.loc[0, "probe_error"]
    assert [len(axes.lines) for axes in example["plot"](history).axes] == [3, 1]
