"""A state encoder or a MisaSAC that a release saved opens whole, and gives the same answers."""

import json
import lzma
from pathlib import Path

import numpy as np
import pytest

from riskzoo import evaluate
from support.release import learner_answers, planets, state_answers

RELEASES = [file.parent for file in sorted(Path(__file__).parent.glob("*/misa_sac.json"))]
pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def assert_same_answers(found, file):
    for name, values in json.loads(file.read_text()).items():
        assert found[name] == pytest.approx(np.array(values), abs=1e-4)


def test_a_state_encoder_opens_whole_and_survives_another_save(release, tmp_path):
    encoder = evaluate.StateEncoder.load(release / "state_encoder.safetensors")
    encoder.save(tmp_path / "again.safetensors")
    for each in (encoder, evaluate.StateEncoder.load(tmp_path / "again.safetensors")):
        assert_same_answers(state_answers(each), release / "state_encoder.json")


def test_a_learner_acts_as_it_did_and_goes_on_learning(release, tmp_path):
    pytest.importorskip("stable_baselines3")
    file = tmp_path / "learner.zip"
    file.write_bytes(lzma.decompress((release / "misa_sac.zip.xz").read_bytes()))
    learner = evaluate.MisaSAC.load(file, env=planets(), device="cpu")
    before = learner_answers(learner)
    assert_same_answers(before, release / "misa_sac.json")
    learner.learn(4, reset_num_timesteps=False)
    assert learner.num_timesteps == 34
    assert learner_answers(learner)["latent"] != before["latent"]
