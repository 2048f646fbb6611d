"""A classifier at work: strangers, promises, heat maps and the time for one picture.

    python benchmarks/in_use.py PHOTOS WORK [strangers] [promises] [heat] [latency] [limits]

WORK is the folder of `fit_quality.py`. Each set's classifier is the one that `fit` chose there in ten
minutes, trained again on the same labels.
"""

import argparse
import io
import json
import os
import statistics
import time
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from fit_quality import SETS, calibration_error, label_files, metric_of
from harness import timed
from PIL import Image

from riskzoo import evaluate, zoo
from riskzoo.evaluate.classifier.deciding import Decider, decide
from riskzoo.evaluate.classifier.operating import OperatingPoint
from riskzoo.evaluate.data.labels import Labels
from riskzoo.evaluate.features.specs import Encoder, resolve_encoder
from riskzoo.evaluate.learners.linear import Linear

QUIET = {"progress": False, "backend": "openvino"}
STRANGERS, DRAWS, DRAWN, PROMISED = 60, 100, 800, "sup_mobilenetv3l@112"


def winner(work, name):
    found = json.loads((work / f"{name}-riskzoo-10m.json").read_text())
    parts = [resolve_encoder(each.partition(",")[0]) for each in found["encoder"].split(" + ")]
    parts = [each.framed(found["facts"]["framing"].split(" + ")[0]) for each in parts]
    return (Encoder.joined(*parts) if len(parts) > 1 else parts[0]), found["facts"]


def classifier(photos, work, name):
    if not (file := work / f"{name}-in-use.safetensors").exists():
        (encoder, facts), files = winner(work, name), label_files(photos, work, name)
        framing = {} if encoder.parts else {"framing": facts["framing"]}
        options = {"finetune": bool(facts["finetuning"]), "metric": metric_of(name)} | framing | QUIET
        evaluate.fit(encoder, *files, **options).save(file)
    return evaluate.load_classifier(file)


def strangers(photos, work):
    """The share of each set's test pictures that each classifier marks, and that of a class it lacks."""
    tests = {name: pd.read_csv(label_files(photos, work, name)[1]) for name in SETS}
    for name in SETS:
        made = classifier(photos, work, name)
        own = made.predict(tests[name], cache=True, **QUIET)
        others = {
            other: made.predict(list(table["path"].sample(STRANGERS, random_state=0)), cache=True, **QUIET)
            for other, table in tests.items()
            if other != name
        }
        shares = {other: round(100 * found.unfamiliar.mean()) for other, found in others.items()}
        everything, sure = pd.concat(others.values()), own[own.confidence > 0.98]
        print(
            f"{name}: {100 * everything.unfamiliar.mean():.1f}% of strangers {shares}, whose mean confidence "
            f"is {everything.confidence.mean():.3f}. Own: {100 * own.unfamiliar.mean():.1f}%, calibration "
            f"error {calibration_error(own, metric_of(name)):.3f}, {(sure.label == sure.truth).sum()} of "
            f"{len(sure)} right above 0.98. A class left out: {left_out(photos, work, name):.1f}%.",
            flush=True,
        )


def left_out(photos, work, name):
    """The share that is marked of a class that a linear probe lacked, over up to five classes."""
    first = winner(work, name)[0].members[0].pooled()
    train, test = (
        evaluate.extract_features(first, file, **QUIET)["train"] for file in label_files(photos, work, name)
    )
    shares = []
    for label in np.random.default_rng(0).permutation(np.unique(test.labels))[:5]:
        kept = train.labels != label
        groups = None if train.groups is None else train.groups[kept]
        data = train.values[kept], train.labels[kept]
        made = evaluate.decompose_features(data, data, groups=groups, budgets=()).classifier
        shares.append(made.predict(test.values[test.labels == label]).unfamiliar.mean())
    return 100 * np.mean(shares)


def pools(photos):
    """Each set's features, labels and groups, the precision to promise, and the classes not to miss."""
    sets = {
        "cifar10": ({"data": photos / "cifar10/test"}, 0.9, ["cat", "dog", "bird"]),
        "clothing": ({"data": photos / "clothing/train"}, 0.95, ["t-shirt"]),
        "signs": ({"data": photos / "signs"}, 0.98, ["0", "1", "2"]),
        "pacs": ({"data": photos / "pacs", "env_folders": True}, 0.9, ["dog", "horse"]),
        "elpv": (
            {"data": photos / "elpv/labels.csv", "label_column": 2, "label_type": "classes"},
            0.8,
            ["1.0"],
        ),
    }
    for name, (reading, precision, watched) in sets.items():
        [found] = evaluate.extract_features(PROMISED, **reading, **QUIET).values()
        labels = Labels.of(found.labels, found.groups, label_type="classes")
        yield name, np.asarray(found.values), labels, OperatingPoint.asked(precision, None, None), watched


def promises(photos, work):
    """Each draw trains on some groups. All the other images are the new ones."""
    rows = []
    for name, X, labels, precise, watched in pools(photos):
        alerting = OperatingPoint.asked(None, 0.95, watched).suited_to(labels.target)
        for seed in range(DRAWS // 4):
            order = np.argsort(
                np.random.default_rng(seed).permutation(len(labels))[labels.units], kind="stable"
            )
            is_drawn = np.isin(labels.units, labels.units[order[:DRAWN]])
            trained = Linear(seed=seed).fit(X[is_drawn], labels.take(np.flatnonzero(is_drawn)))
            rows += [
                {"set": name} | each
                for each in outcomes(trained, X[~is_drawn], labels.y[~is_drawn], precise, alerting)
            ]
    table = pd.DataFrame(rows)
    print(table.groupby(["promise", "set", "rule"], sort=False).mean().round(3).unstack().to_string())
    print(table.drop(columns="set").groupby(["promise", "rule"]).agg(["mean", "count"]).round(3).to_string())


def outcomes(trained, X, y, precise, alerting):
    held = trained.held_out
    decider = Decider(trained.head, held.target, None, OperatingPoint(), torch.float64)
    said, layer = decide(decider, X), held.target.layer()
    inner, places = layer(torch.from_numpy(held.outputs).double()), alerting._positions(held.target)
    confidence, order = inner.amax(1).numpy(), np.argsort(-inner.amax(1).numpy())
    running = np.cumsum(held.errors[order] == 0) / np.arange(1, len(order) + 1)
    plain = confidence[order][np.flatnonzero(running >= precise.min_precision).max(initial=0)]
    for rule, point in {"ours": precise.chosen(held, 0), "plain": replace(precise, sure_above=plain)}.items():
        sure = point.flags(held.target, torch.from_numpy(said["answers"]))["sure"].numpy()
        holds = np.mean(said["label"][sure] == y[sure]) >= precise.min_precision if sure.any() else np.nan
        yield {
            "promise": "precision",
            "rule": rule,
            "made": sure.any(),
            "holds": float(holds),
            "passed": sure.mean(),
        }
    plain = np.quantile(
        layer.of_any(inner, places)[0][np.isin(held.labels.y, places)], 1 - alerting.min_recall
    )
    for rule, point in {
        "ours": alerting.chosen(held, 0),
        "plain": replace(alerting, alert_from=plain),
    }.items():
        alert = point.flags(held.target, torch.from_numpy(said["answers"]))["alert"].numpy()
        belongs, made = np.isin(y, places), point.alert_from > 0
        holds = alert[belongs].mean() >= alerting.min_recall if made else np.nan
        yield {
            "promise": "recall",
            "rule": rule,
            "made": made,
            "holds": float(holds),
            "passed": 1 - alert[~belongs].mean(),
        }


def grad_cam(module, picture):
    """Selvaraju et al. 2017, on the layer that its usual implementation takes in a transformer."""
    network, kept = module.encoders[0].network, []
    with network.blocks[-1].norm1.register_forward_hook(lambda _, __, output: kept.append(output)):
        outputs = module.decider.outputs(module.encoders[0](module.preprocess(picture)[None]))
    [gradient] = torch.autograd.grad(outputs.max(), kept)
    cam = (
        (kept[0][0, 1:] * gradient[0, 1:].mean(0)).sum(1).relu().detach().view(network.patch_embed.grid_size)
    )
    return np.asarray(Image.fromarray(cam.numpy()).resize(picture.size, Image.Resampling.BILINEAR))


def heat(photos, work):
    """Whether the peak is on the mask, or within half of one of the encoder's patches of it."""
    made, hits = classifier(photos, work, "tiles"), []
    module = made.module()
    for split, file in zip(("train", "test"), label_files(photos, work, "tiles"), strict=True):
        found = made.predict(file, cache=True, **QUIET)
        for path in found[(found.label == found.truth) & (found.truth != "MT_Free")].path.sample(
            frac=1, random_state=0
        )[:100]:
            picture, mask = (
                Image.open(path).convert("RGB"),
                np.asarray(Image.open(Path(path).with_suffix(".png")).convert("L")) > 127,
            )
            for method, map_ in (
                {"ours": made.heatmap(picture), "Grad-CAM": grad_cam(module, picture)}.items()
                if mask.any()
                else ()
            ):
                peak = np.unravel_index(map_.argmax(), map_.shape)
                near = (np.abs(np.argwhere(mask) - peak) <= np.array(mask.shape) / 32).all(axis=1).any()
                hits.append(
                    {"split": split, "method": method, "on": mask[peak], "near": near, "area": mask.mean()}
                )
    print(pd.DataFrame(hits).groupby(["split", "method"]).agg(["mean", "count"]).round(3).to_string())


def latency(photos, work):
    """One warm picture from its file's bytes, beside decoding it and the bare network, taking turns."""
    content = next(photos.glob("clothing/test/*/*")).read_bytes()
    for name in ("signs", "pacs", "clothing"):
        made = classifier(photos, work, name)
        model, preprocess = zoo.load(
            made.facts.encoder, readout=made.facts.readout, image_size=made.facts.image_size
        )
        bare = torch.no_grad()(lambda: model(preprocess(Image.open(io.BytesIO(content)))[None]))  # noqa: B023
        times = {bare: [], (lambda: made.predict(content)): []}  # noqa: B023
        for _ in range(25):
            for call, seconds in times.items():
                start = time.process_time()
                call()
                seconds.append(time.process_time() - start)
        theirs, ours = (1000 * statistics.median(each[5:]) for each in times.values())
        print(f"{made}\n  {ours:.1f} ms against {theirs:.1f} ms: {ours / theirs:.2f}x", flush=True)


def limits(photos, work):
    """What `fit` chooses under limits, with the size and the median time of its exported file."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    settings, file = onnxruntime.SessionOptions(), work / "limited.onnx"
    settings.intra_op_num_threads = torch.get_num_threads()
    for asked in ({"max_latency": "20ms"}, {"max_size": "20MB"}):
        made = evaluate.fit(None, *label_files(photos, work, "signs"), time="1m", finetune=False, **asked)
        made.export(file)
        session = onnxruntime.InferenceSession(file, settings)
        feed = {each.name: np.zeros((1, *each.shape[1:]), np.uint8) for each in session.get_inputs()}
        seconds = statistics.median(timed(session.run, None, feed)[1] for _ in range(25))
        print(
            asked,
            made.encoder.name,
            f"{file.stat().st_size / 1e6:.1f} MB, {1000 * seconds:.1f} ms",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("photos", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("jobs", nargs="*", default=["strangers", "promises", "heat", "latency", "limits"])
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    for job in options.jobs:
        globals()[job](options.photos.resolve(), options.work)
