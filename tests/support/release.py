"""One small file of each format that a release stores, with the answers that the release gave from them.

To hold a new release, run this with that release and all its extras installed, and commit the folder:

    PYTHONPATH=tests python -P -m support.release tests/release/COMMIT

Then bring `tests/release/promise.yaml` up to date with that release's manual.

Only public names are used here, so that it runs on any release. The stored answers depend on the pictures,
the weights and the transitions below, which must therefore never change.
"""

import dataclasses
import json
import lzma
import os
import runpy
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from sklearn.datasets import load_digits

from riskzoo import evaluate, metadata, zoo

ENCODER = "sup_rn18_a1@32"
NAMES = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
# riskzoo would not choose this range for the 16-bit pictures, so it must take it from the classifier's file.
DEEP_RANGE = (0, 3200)
LOOKS = {"deep": "deep", "search": "faint", "blocks": "faint"}
# A converted network is cached under a key that depends on the versions of these libraries.
CONVERTERS = ("openvino", "timm", "torch")


def draw(pixels, number, look):
    """A picture of a digit whose values run from 0 to 16. Its look is `plain`, `deep` or `faint`."""
    if look == "deep":
        return Image.fromarray((pixels * 200).astype(np.uint16))
    if look == "faint":
        # The brightness varies more than the ink does, so whitened features win a search.
        return Image.fromarray((pixels * 15 // 4 + number * 37 % 196).astype(np.uint8))
    return Image.fromarray((pixels * 15).astype(np.uint8))


def digits(classes, per_class, skip=0, look="plain"):
    """`(picture, class name)` pairs of scikit-learn's handwritten digits."""
    data = load_digits()
    found = [
        (pixels, NAMES[digit])
        for digit in range(classes)
        for pixels in data.images[data.target == digit][skip : skip + per_class]
    ]
    return [(draw(pixels, number, look), name) for number, (pixels, name) in enumerate(found)]


def write_picture(picture, path):
    """Neither format is compressed, so every machine writes the same pixels in the same bytes."""
    path.parent.mkdir(parents=True, exist_ok=True)
    picture.save(path.with_suffix(".pgm" if picture.mode == "L" else ".tif"))


def write_photos(root, classes=2, train=6, test=3, look="plain"):
    for split, count, skip in (("train", train, 0), ("test", test, train)):
        for number, (picture, label) in enumerate(digits(classes, count, skip, look)):
            write_picture(picture, root / split / label / str(number))
    return root


def write_new_pictures(root, variety):
    """Two new pictures of each digit, which look like those that this variety of classifier learnt from."""
    for number, (picture, _) in enumerate(digits(10, 2, 100, LOOKS.get(variety, "plain"))):
        write_picture(picture, root / f"{number:02}")
    return root


def tiny(architecture, folder):
    """The name of a tiny timm network with a checkpoint in `folder`.

    Each layer's weights are two random values, so a file that holds them compresses very well.
    """
    network = zoo.load(f"timm/{architecture}", pretrained=False, image_size=32)[0].network
    state = network.state_dict()
    for name, tensor in state.items():
        if tensor.ndim > 1:
            # The stream of NumPy's legacy generator is frozen, unlike those of its successor and of torch.
            signs = np.random.RandomState(tensor.numel()).choice([-1, 1], tensor.shape)
            tensor.copy_(torch.from_numpy(signs / np.sqrt(tensor[0].numel())))
        else:
            tensor.fill_(name.endswith(("weight", "running_var")))
    torch.save(state, file := folder / f"{architecture}.pth")
    return f"timm/{architecture}@32={file}"


def transitions():
    """The states, next states, rewards, environments and actions of a small linear system."""
    state = np.sin(np.arange(180.0) ** 2).reshape(60, 3)
    action = np.arange(60) // 2 % 2
    return state, state[:, [0, 0, 2]] + action[:, None], state[:, 1], np.arange(60) % 2, action


def planets():
    """Two pendulums under different gravity."""
    import gymnasium
    from stable_baselines3.common.vec_env import DummyVecEnv

    return DummyVecEnv([lambda g=g: gymnasium.make("Pendulum-v1", g=g) for g in (9.8, 10.0)])


def state_answers(encoder):
    """What a state encoder says of the first transitions."""
    state, *_, action = (torch.tensor(each[:4]) for each in transitions())
    with torch.no_grad():
        return {
            "latent": encoder(state).tolist(),
            "next": encoder.advance(encoder(state), action).tolist(),
            "reward": encoder.predict_reward(state, action).tolist(),
        }


def learner_answers(learner):
    """How a MisaSAC sees the first states, and how it acts in them."""
    state = transitions()[0][:4].astype(np.float32)
    with torch.no_grad():
        latent = learner.state_encoder(torch.tensor(state, device=learner.device))
    return {"latent": latent.tolist(), "action": learner.predict(state, deterministic=True)[0].tolist()}


def hub_entries():
    """The names that `torch.hub.list` gives."""
    names = runpy.run_path(str(Path(zoo.__file__).parents[1] / "hubconf.py"))
    return sorted(name for name, entry in names.items() if callable(entry) and not name.startswith("_"))


def run(*args):
    """What the command `riskzoo` prints."""
    command = [Path(sys.executable).with_name("riskzoo"), *map(str, args)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


def first(what, attempts, is_wanted):
    """The first of the attempts that came out as wanted. No public name forces the outcome of a race."""
    for attempt in attempts:
        if is_wanted(attempt.facts):
            return attempt
    raise SystemExit(f"No attempt gave {what}. Try more seeds, or other networks.")


def classifiers(scratch):
    """Yield the name of each variety of classifier beyond the plain probe, and one of that variety."""
    few, many = write_photos(scratch / "few", 3, 12), write_photos(scratch / "many", 10, 20)
    deep = write_photos(scratch / "deep", 3, 12, look="deep")
    faint = write_photos(scratch / "faint", 10, 20, look="faint")
    resnet, vit = tiny("test_resnet", scratch), tiny("test_vit", scratch)
    exact = {"precision": "fp32", "progress": False}

    yield "deep", evaluate.fit(ENCODER, deep, finetune=False, pixel_range=DEEP_RANGE, **exact)
    yield "int8", evaluate.fit(resnet, few, finetune=False, precision="int8")
    pairs = (evaluate.fit([resnet, vit], many, finetune=False, seed=seed, **exact) for seed in range(10))
    yield "pair", first("a joined pair", pairs, lambda facts: facts.parts)
    smallest = tiny("test_efficientnet_gn", scratch)
    tuned = (evaluate.fit(smallest, many, seed=seed, **exact) for seed in range(10))
    yield "finetuned", first("a fine-tuned classifier", tuned, lambda facts: facts.finetuning)
    searches = (
        evaluate.search_readout(resnet, faint, by="randnas", seed=seed, **exact) for seed in range(10)
    )
    winners = (search.classifier for search in searches)
    yield (
        "search",
        first("a pca and an mlp", winners, lambda facts: {"pca", "mlp"} <= {*facts.choice.values()}),
    )
    yield "blocks", evaluate.search_readout(vit, faint, **exact).classifier


def freeze_classifier(file, folder, scratch):
    """Store the file compressed, and beside it what the release says on opening it."""
    classifier = evaluate.load_classifier(file)
    pictures = write_new_pictures(scratch / f"new-{file.stem}", file.stem)

    def answers(**options):
        table = classifier.predict(pictures, top=2, progress=False, **options)
        return table.drop(columns="path").round(6).to_dict("list")

    said = {"facts": dataclasses.asdict(classifier.facts), "fp32": answers(precision="fp32")}
    if classifier.facts.precision == "int8":
        said["int8"] = answers()
    (folder / f"{file.name}.xz").write_bytes(lzma.compress(file.read_bytes(), preset=9 | lzma.PRESET_EXTREME))
    write_json(folder / f"{file.stem}.json", said)


def freeze_classifiers(folder, scratch, job):
    (folder / "classifiers").mkdir()
    fitted = run(
        "fit", *job, "--no-finetune", "--metric", "balanced", "--output", "probe.safetensors", "--json"
    )
    (folder / "fit.json").write_bytes(fitted)
    freeze_classifier(scratch / "probe.safetensors", folder / "classifiers", scratch)
    for name, classifier in classifiers(scratch):
        classifier.save(file := scratch / f"{name}.safetensors")
        freeze_classifier(file, folder / "classifiers", scratch)


def freeze_results(folder, scratch, job):
    run("features", *job, "--output", folder / "features.npz")
    shutil.copytree(scratch / "cache/features", folder / "cache", ignore=shutil.ignore_patterns(".*"))
    (folder / "decompose.json").write_bytes(run("decompose", *job, "--budgets", "5,3", "--json"))
    run("regenerate", *job, "--budgets", "5,3", "--dataset", "pairs", "--root", folder, "--view-images", 4)
    run("audit", *job, "--output", "audit.csv")
    shutil.copy("audit.csv", folder)
    shutil.copy(Path(zoo.__file__).with_name("records") / "simsiam.yaml", folder / "encoder.yaml")
    (folder / "designs").mkdir()
    shutil.copy(Path(metadata.__file__).with_name("encoders") / "simsiam.yaml", folder / "designs")


def freeze_converted_network(folder, scratch):
    encoder = tiny("test_resnet", scratch)
    evaluate.extract_features(encoder, "photos", backend="openvino", precision="fp32")
    [entry] = (scratch / "cache/features").glob("openvino-*")
    shutil.make_archive(str(folder / "converted"), "xztar", entry.parent, entry.name)
    write_json(folder / "converted.json", {name: version(name) for name in CONVERTERS})


def freeze_misa(folder):
    *arrays, action = transitions()
    sizes = {"latent": 4, "nuisance": 3, "hidden": 8}
    encoder = evaluate.nonlinear_misa(*arrays, action=action, steps=20, **sizes)
    encoder.save(folder / "state_encoder.safetensors")
    write_json(folder / "state_encoder.json", state_answers(encoder))

    settings = {
        "batch_size": 8,
        "buffer_size": 100,
        "learning_starts": 20,
        "policy_kwargs": {"net_arch": [8]},
    }
    learner = evaluate.MisaSAC("MlpPolicy", planets(), misa=sizes, seed=0, **settings).learn(30)
    learner.save("misa_sac.zip")
    (folder / "misa_sac.zip.xz").write_bytes(lzma.compress(Path("misa_sac.zip").read_bytes()))
    write_json(folder / "misa_sac.json", learner_answers(learner))


def write_json(file, values):
    """A line for each key."""
    lines = (f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in values.items())
    file.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def freeze(folder, scratch):
    folder.mkdir(parents=True)
    os.environ["RISKZOO_CACHE"] = str(scratch / "cache")
    # Relative paths keep the name of the temporary folder out of the stored files.
    os.chdir(scratch)
    job = ENCODER, "--data", write_photos(Path("photos")), "--precision", "fp32"
    freeze_results(folder, scratch, job)
    freeze_converted_network(folder, scratch)
    freeze_misa(folder)
    freeze_classifiers(folder, scratch, job)
    (folder / "hub.txt").write_text("\n".join(hub_entries()) + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        freeze(Path(sys.argv[1]).absolute(), Path(temporary))
