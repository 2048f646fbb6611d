import json
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from riskzoo import evaluate, zoo
from riskzoo.evaluate import FailureWarning, InputError, fitting
from riskzoo.evaluate.learners import finetune
from riskzoo.evaluate.learners.finetune import Finetune
from riskzoo.evaluate.numerics.training import Training
from riskzoo.evaluate.selection.stages import backbones, clock, finetuning, frozen
from riskzoo.evaluate.selection.stages.short_list import SHORT_LIST, Listed
from support.fitting import RESNET, VIT, plant, random_weights
from support.images import digits, linear_encoder, write_folder, write_splits

SMALL_VIT, SMALL_RESNET = f"{VIT}:cls@32", f"{RESNET}:avgpool@32"
STEPS = 30


@pytest.fixture(autouse=True)
def _offline_and_quick(monkeypatch):
    monkeypatch.setattr(finetuning, "FEWEST_STEPS", STEPS)
    monkeypatch.setattr(finetuning, "EPOCHS", 1)
    with random_weights():
        yield
        monkeypatch.undo()  # A test's own patch of zoo.load must go first, or it brings this one back.


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    return write_splits(tmp_path_factory.mktemp("photos"), classes=4, train=30, test=8)


def before_each_step(monkeypatch, act):
    """Call `act(run)` before every step of training."""
    advance = Training.advance

    def watched(run, until):
        steps = advance(run, until)
        while len(run.losses) < until and not run.diverged:
            act(run)
            yield from islice(steps, 1)
        yield from steps

    monkeypatch.setattr(Training, "advance", watched)


@pytest.fixture
def weak_when_frozen(monkeypatch):
    plant(monkeypatch, lambda name, y, noise: noise)


def stages(classifier, stage):
    return classifier.tried[classifier.tried["stage"] == stage]


def test_one_name_without_finetuning_saves_the_classifier_of_decompose(photos, tmp_path, cli):
    files = tmp_path / "fit.safetensors", tmp_path / "decompose.safetensors"
    done = cli("fit", SMALL_VIT, "--data", photos, "--no-finetune", "--output", files[0], "--no-cache")
    result = evaluate.decompose(SMALL_VIT, photos)
    result.classifier.save(files[1])
    assert files[0].read_bytes() == files[1].read_bytes()
    assert result.verdict.result in done.out and result.verdict.step in done.out


@pytest.mark.parametrize(("readout", "head"), [("avg", "linear"), ("tokens-mid", "attention")])
def test_the_planted_read_out_wins_and_a_clear_loser_is_dropped_early(photos, monkeypatch, readout, head):
    plant(
        monkeypatch,
        lambda name, y, noise: (
            noise + 6 * (f"{VIT}:{readout}" == name.partition("@")[0]) * np.c_[y % 2, y // 2]
        ),
    )
    monkeypatch.setattr(fitting, "survey", lambda *given: replace(backbones.survey(*given), forward=0.4))
    classifier = evaluate.fit([VIT, SMALL_RESNET], photos, finetune=False)
    assert (classifier.facts.readout, classifier.facts.image_size, classifier.head.kind) == (
        readout,
        160,
        head,
    )
    assert {f"{VIT}:{readout}@80", SMALL_RESNET} < set(stages(classifier, "screen")["candidate"])
    assert SMALL_RESNET not in set(stages(classifier, "frozen")["candidate"])
    assert classifier.decomposition.provenance.probe == head


@pytest.mark.parametrize(("better", "framing", "side"), [(", whole", "whole", 160), ("@240", "crop", 240)])
def test_the_leader_tries_the_other_framing_and_a_larger_size(monkeypatch, better, framing, side):
    plant(
        monkeypatch,
        lambda name, y, noise: (
            noise + ("@32" not in name) * (4 if name == f"{VIT}:cls{better}" else 1.5) * y[:, None]
        ),
    )
    large = [(picture.resize((250, 250)), label) for picture, label in digits(2, 30)]
    classifier = evaluate.fit([f"{VIT}:cls", SMALL_VIT], large, finetune=False, groups="none")
    assert (classifier.facts.framing, classifier.facts.image_size) == (framing, side), classifier.tried


@pytest.mark.parametrize("second_knows", [True, False])
def test_two_encoders_are_joined_only_if_each_knows_something(photos, monkeypatch, second_knows):
    def columns(name, y, noise):
        return noise + (8 * (y % 2) if name == SMALL_VIT else 5 * second_knows * (y // 2))[:, None]

    plant(monkeypatch, columns)
    classifier = evaluate.fit([SMALL_RESNET, SMALL_VIT], photos, finetune=False)
    assert classifier.facts.parts == [SMALL_VIT, SMALL_RESNET] * second_knows
    assert len(stages(classifier, "joined")) == 1


def test_a_winner_on_a_sample_is_trained_on_all_images(photos, monkeypatch):
    monkeypatch.setattr(frozen, "SAMPLE", 40)
    classifier = evaluate.fit([SMALL_RESNET, SMALL_VIT], photos, finetune=False, precision="fp32")
    result = evaluate.decompose(classifier.encoder, photos, budgets=(), precision="fp32")
    assert classifier.facts == result.classifier.facts and classifier.facts.n_train == 120
    np.testing.assert_allclose(
        classifier.predictions["confidence"], result.predictions["confidence"], atol=0.02
    )


@pytest.mark.usefixtures("weak_when_frozen")
def test_finetuning_is_kept_where_it_wins_and_predict_gives_its_error(photos, tmp_path, cli):
    file = tmp_path / "model.safetensors"
    done = cli("fit", SMALL_RESNET, SMALL_VIT, "--data", photos, "--output", file, "--json")
    printed, classifier = json.loads(done.out), evaluate.load_classifier(file)
    fastest = min((row for row in printed["tried"] if row["stage"] == "pilot"), key=lambda row: row["tse"])
    assert printed["encoder"] == f"{fastest['candidate']}, fine-tuned"
    assert classifier.facts.finetuning == {"rate": fastest["rate"], "steps": 2 * STEPS}
    assert classifier.predict(photos / "test").error == printed["error"] < 40
    parts = printed["decomposition"]
    assert (parts["risk"], parts["provenance"]["probe"]) == (printed["error"], "finetune")
    assert (
        parts["floor"] <= parts["risk"] - parts["enc_gen"] < 50 and parts["diagnosis"] == printed["diagnosis"]
    )


@pytest.mark.usefixtures("weak_when_frozen")
@pytest.mark.parametrize(("recall", "is_finetuned"), [("50%", True), ("80%", False)])
def test_finetuning_never_costs_a_promise_and_keeps_the_network_that_made_it(photos, recall, is_finetuned):
    """Of 30 zeros, fine-tuning holds out 6: enough for a recall of 50%, where 80% takes 14."""
    made = evaluate.fit(SMALL_RESNET, photos, min_recall=recall, recall_of="zero", groups="none")
    assert made.point.alert_from > 0 and bool(made.facts.finetuning) == is_finetuned
    assert made.facts.n_train == (96 if is_finetuned else 120)
    assert ("ask for no promise" in str(made)) != is_finetuned


def test_finetuning_is_dropped_where_it_loses_whatever_the_test_labels(photos, tmp_path, monkeypatch):
    plant(monkeypatch, lambda name, y, noise: noise + 2.5 * np.c_[y % 2, y // 2])
    judge = Finetune.judge
    monkeypatch.setattr(
        Finetune, "judge", lambda *given: replace(held := judge(*given), outputs=0 * held.outputs)
    )
    test = digits(4, 5, skip=30)
    swapped = [(picture, label) for (picture, _), (_, label) in zip(test, test[::-1], strict=True)]
    first, second = (evaluate.fit(SMALL_VIT, photos / "train", each) for each in (test, swapped))
    assert not first.facts.finetuning and list(stages(first, "held out")["held_out_error"])[1] == 75
    assert first.tried.equals(second.tried) and first.target == second.target
    np.testing.assert_array_equal(first.head.weight, second.head.weight)


@pytest.mark.usefixtures("weak_when_frozen")
def test_a_diverged_run_never_wins(photos, monkeypatch):
    monkeypatch.setattr(finetuning, "RATES", (float("inf"), 1e-4))
    classifier = evaluate.fit(SMALL_VIT, photos)
    assert stages(classifier, "pilot")["note"].iloc[0] == "diverged"
    assert classifier.facts.finetuning["rate"] == 1e-4


@pytest.mark.usefixtures("weak_when_frozen")
def test_an_interrupted_fit_resumes_to_the_same_classifier(photos, monkeypatch, cache, cli):
    whole, steps = evaluate.fit(SMALL_VIT, photos, cache=False), []

    def counted(run):
        steps.append(run.recipe.steps)
        if len(steps) == 3 + STEPS + 10:
            raise KeyboardInterrupt

    before_each_step(monkeypatch, counted)
    monkeypatch.setattr(finetune, "SECONDS_BETWEEN_CHECKPOINTS", 0)
    with pytest.raises(KeyboardInterrupt):
        evaluate.fit(SMALL_VIT, photos)
    assert "interrupted fit" in cli("cache").out
    monkeypatch.setattr(finetune, "SECONDS_BETWEEN_CHECKPOINTS", 100)
    resumed = evaluate.fit(SMALL_VIT, photos)
    # The other pilot, the trial, the run on fewer labels, the final run, and the interrupted step.
    assert len(steps) == 3 + STEPS + STEPS // 2 + 2 * STEPS + 1
    assert resumed.facts == whole.facts and resumed.tried.equals(whole.tried)
    assert not list(cache.glob("features/fit-*"))


@pytest.fixture
def seconds(monkeypatch):
    """A clock that only the test moves, and networks that take 0.1 s for an image at their own size."""
    now, survey = [0.0], backbones.survey
    monkeypatch.setattr(clock.Clock, "elapsed", property(lambda _: now[0]))
    monkeypatch.setattr(fitting, "survey", lambda *given: replace(survey(*given), forward=0.1, decoding=0))
    return now


@pytest.mark.parametrize(("time", "size"), [(25, ""), (15, "@112"), (9, "@80")])
def test_the_leader_runs_at_the_largest_size_that_fits_in_the_time(photos, seconds, time, size):
    classifier = evaluate.fit(f"{RESNET}:avgpool", photos, time=time, framing="crop")
    assert classifier.encoder.name == f"{RESNET}:avgpool{size}"
    assert classifier.tried["note"].iloc[-1] == "no time at a useful size"
    assert ("would probably lower the error" in str(classifier)) == bool(size and classifier.error > 2)


def test_a_time_that_nothing_fits_gives_a_classifier_and_a_warning(photos, seconds):
    with pytest.warns(UserWarning, match=r"needs about \d s for these images, and the time is 1 s"):
        assert evaluate.fit(f"{RESNET}:avgpool", photos, time="1s").facts.n_train == 120


@pytest.mark.usefixtures("weak_when_frozen")
@pytest.mark.parametrize(
    ("late", "n_train", "note"), [(STEPS, 120, "it was under way"), (2 * STEPS, 96, "is kept")]
)
def test_a_run_that_meets_the_deadline_leaves_the_best_so_far(
    photos, seconds, monkeypatch, late, n_train, note
):
    def slowed(run):
        seconds[0] += 6000 * (run.recipe.steps == late and len(run.losses) == 10)

    before_each_step(monkeypatch, slowed)
    classifier = evaluate.fit(SMALL_VIT, photos, time=6000)
    assert (classifier.facts.n_train, bool(classifier.facts.finetuning)) == (n_train, n_train == 96)
    assert note in classifier.tried["note"].iloc[-1]
    assert "would not have covered 'fine-tuning" in str(classifier)


@pytest.mark.parametrize(("stall", "winner"), [(0, SMALL_RESNET), (599, SMALL_RESNET), (599, SMALL_VIT)])
def test_a_stall_costs_the_best_encoder_only_if_it_is_far_slower_and_never_in_silence(
    photos, seconds, monkeypatch, stall, winner
):
    def columns(name, y, noise):
        seconds[0] = max(seconds[0], stall * (name == SMALL_RESNET))
        return noise + 6 * (name == SMALL_RESNET) * np.c_[y % 2, y // 2]

    def survey(encoders, *given):
        is_best = encoders[0].name == SMALL_RESNET
        forward = (3.9 if winner == SMALL_VIT else 1) if is_best else 0.01
        return replace(backbones.survey(encoders, *given), forward=forward, decoding=0, operations=is_best)

    plant(monkeypatch, columns)
    monkeypatch.setattr(fitting, "survey", survey)
    classifier = evaluate.fit([SMALL_RESNET, SMALL_VIT], photos, finetune=False)
    assert classifier.encoder.name == winner
    assert (f"would not have covered {SMALL_RESNET!r}" in str(classifier)) == (winner == SMALL_VIT)


@pytest.mark.usefixtures("weak_when_frozen")
def test_a_finetuned_classifier_learns_from_every_image_and_is_never_tested_on_one(photos, tmp_path):
    classifier = evaluate.fit(SMALL_VIT, photos / "train")
    assert classifier.facts.finetuning and classifier.facts.n_train == 120
    assert classifier.facts.n_added == len(classifier.predictions) == 24
    classifier.save(file := tmp_path / "model.safetensors")
    with pytest.raises(InputError, match="trained on every image that could test it"):
        evaluate.fit(file, photos / "train", finetune=False, seed=1)
    grown = [photos / "train", photos / "test"]
    with pytest.raises(InputError, match="cannot test a promise"):
        evaluate.fit(file, grown, finetune=False, min_precision="90%")
    again = evaluate.fit(file, grown, finetune=False)
    assert {int(path[-7:-4]) for path in again.predictions["path"]} <= set(range(32))
    new = evaluate.load_classifier(file).predict(grown).query("not seen")
    assert len(new) == 32 and set(again.predictions["path"]) <= set(new["path"])


@pytest.mark.parametrize("named", [True, False])
def test_an_encoder_that_cannot_be_downloaded_is_skipped_with_a_word(photos, monkeypatch, named):
    load = zoo.load

    def offline(name, **options):
        if name == VIT:
            raise zoo.ZooError("Cannot get the weights.")
        return load(name, **options)

    monkeypatch.setattr(zoo, "load", offline)
    monkeypatch.setattr(fitting, "SHORT_LIST", [Listed(VIT, 1, ""), Listed(SMALL_RESNET, 1, "")])
    with pytest.warns(UserWarning, match=f"{VIT} is left out: Cannot get") as caught:
        classifier = evaluate.fit(
            [VIT, SMALL_RESNET] if named else None, photos, finetune=False, framing="crop"
        )
    assert classifier.encoder.name == SMALL_RESNET
    assert any(each.category is FailureWarning for each in caught) == named
    with pytest.raises(zoo.ZooError, match="Cannot get"):
        evaluate.fit(VIT, photos)


def test_the_short_list_is_proved_and_open_to_all():
    records = [zoo.record(zoo.parse_spec(each.name).name) for each in SHORT_LIST]
    assert {(each.proof, each.license) for each in records} == {("real", "Apache-2.0")}
    assert len({each.family for each in records}) >= 3


@pytest.mark.parametrize(("time", "is_fetched"), [(100, False), (1000, True)])
def test_a_listed_encoder_that_cannot_be_finished_is_never_fetched(
    photos, seconds, monkeypatch, time, is_fetched
):
    monkeypatch.setattr(fitting, "SHORT_LIST", [Listed(SMALL_RESNET, 1, ""), Listed(SMALL_VIT, 10, "")])
    with random_weights() as asked:
        classifier = evaluate.fit(None, photos, time=time, finetune=False)
    assert (VIT in asked) == is_fetched == (SMALL_VIT not in classifier.cut_short)


def test_commercial_leaves_out_other_licences(photos):
    barred = next(name for name in zoo.names() if zoo.record(name).license == "CC-BY-NC-4.0")
    with pytest.warns(UserWarning, match=f"commercial use is known for '{barred}'"):
        classifier = evaluate.fit([barred, SMALL_VIT], photos, commercial=True, finetune=False)
    assert {name.partition(",")[0] for name in classifier.tried["candidate"]} == {SMALL_VIT}
    with pytest.raises(InputError, match="list --commercial"):
        evaluate.fit(barred, photos, commercial=True)


def test_an_own_module_is_raced_as_it_is_and_shown_as_text(tmp_path):
    pairs = [(picture, f"<b>{label}") for picture, label in digits(2, 15)]
    classifier = evaluate.fit({"<i>": linear_encoder()}, write_folder(tmp_path, pairs))
    assert "given by name" in classifier.tried["note"].iloc[-1] and classifier.error < 30
    page = classifier._repr_html_()
    assert "&lt;b&gt;one" in page and "<b>" not in page and "<i>" not in page
    assert f"expect an error of {classifier.error:.1f}%" in repr(classifier).splitlines()[0]


@given(st.integers(0, 5), st.integers(0, 99), st.integers(1, 99))
def test_a_time_is_the_sum_of_its_parts(hours, minutes, seconds):
    assert clock.parse_time(f"{hours}h {minutes}M{seconds}s") == 3600 * hours + 60 * minutes + seconds


@pytest.mark.parametrize("time", ["10", "0m", "-1m", "soon", "1d", "", 0, float("nan"), True, None])
def test_a_bad_time_is_refused_before_the_data_are_read(time):
    with pytest.raises(InputError, match="with its unit"):
        evaluate.fit(None, "nowhere", time=time)


def test_the_time_covers_the_report(photos, seconds, tmp_path, cli):
    line = ["--data", photos, "--time", "25s", "--output", tmp_path / "m.safetensors", "--json"]
    done = cli("fit", f"{RESNET}:avgpool", *line, "--report", tmp_path / "report.html")
    assert json.loads(done.out)["facts"]["image_size"] == 80
