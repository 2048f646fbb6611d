"""The speed of extraction at 224 pixels, beside the bare runtimes and a plain fp32 loop.

    python benchmarks/extraction.py

The files are JPEG crops of scikit-learn's two sample photographs. Every speed is that of a network which is
loaded and has run once. riskzoo's includes decoding, hashing and writing its cache. The bare runtimes get
tensors that are already decoded.
"""

import json
import os
import tempfile
from pathlib import Path

import numpy as np
import torch
from harness import plain_loop, python, timed
from PIL import Image
from sklearn.datasets import load_sample_images
from torchvision.datasets import ImageFolder

from riskzoo import zoo
from riskzoo.evaluate.features.compiled import CALIBRATION_IMAGES, _unreported

IMAGES = {"sup_rn50_a1": 128, "dinov2_vits14": 96, "sup_vitb16_hf": 32}
PHONE_IMAGES, PHONE_SIZE = 48, (4000, 3000)
PLAIN = "plain fp32 loop"
TIMED = """
import json, sys, time
from riskzoo.evaluate.data.load import load_images
from riskzoo.evaluate.features.extract import Extractor
from riskzoo.evaluate.features.specs import resolve_encoder

name, first, folder, options = sys.argv[1:]
start = time.perf_counter()
extractor = Extractor([resolve_encoder(name)], device="cpu", progress=False, **json.loads(options))
extractor.extract(load_images(first)["train"])
ready = time.perf_counter()
extractor.extract(load_images(folder)["train"])
print(ready - start, time.perf_counter() - ready)
"""


def write_photographs(folder, count, size=(500, 375)):
    rng, photographs = np.random.default_rng(count), load_sample_images().images
    for number in range(count):
        (folder / str(number % 2)).mkdir(parents=True, exist_ok=True)
        top, left = rng.integers([52, 140])
        crop = Image.fromarray(photographs[number % 2][top : top + 375, left : left + 500])
        # The number in the corner keeps any two files apart, since the cache extracts a copy only once.
        crop.paste((number, count, 0), (0, 0, 16, 16))
        crop.resize(size).save(folder / f"{number % 2}/{number:04}.jpg", quality=90)
    return folder


def extracting(name, first, folder, **options):
    """The seconds to get ready, with the `first` images, and then those for the folder, in a new process."""
    with tempfile.TemporaryDirectory() as cache:
        printed = python(TIMED, name, first, folder, json.dumps(options), RISKZOO_CACHE=cache)
    return tuple(map(float, printed.split()))


def bare_openvino(model, images):
    with _unreported():
        import openvino

        converted = openvino.convert_model(model, example_input=images[:1], input=[images[:1].shape])
    compiled = openvino.compile_model(converted, "CPU", {"PERFORMANCE_HINT": "THROUGHPUT"})
    queue = openvino.AsyncInferQueue(compiled)

    def run(batch):
        for image in batch:
            queue.start_async({0: image[None]}, share_inputs=True)
        queue.wait_all()

    run(images[:4].numpy())
    return timed(run, images.numpy())[1]


def bare_onnxruntime(model, images):
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    batches = np.split(images.numpy(), len(images) // 4)
    exported = torch.onnx.export(model, (images[:4],), input_names=["images"], verbose=False)
    session = onnxruntime.InferenceSession(exported.model_proto.SerializeToString())
    session.run(None, {"images": batches[0]})
    return timed(lambda: [session.run(None, {"images": batch}) for batch in batches])[1]


def show(job, count, seconds):
    print(job)
    for way, taken in seconds.items():
        print(f"  {way}: {count / taken:.1f} images/s, {seconds[PLAIN] / taken:.2f}x", flush=True)


def main(scratch):
    first = write_photographs(scratch / "first", CALIBRATION_IMAGES + 2)
    ways = {
        "riskzoo on torch": {"backend": "torch"},
        "riskzoo on OpenVINO": {"backend": "openvino"},
        "riskzoo in int8": {"precision": "int8"},
    }
    for name, count in IMAGES.items():
        folder, (model, preprocess) = write_photographs(scratch / name, count), zoo.load(name)
        found = {way: extracting(name, first, folder, **options) for way, options in ways.items()}
        dataset = ImageFolder(folder, preprocess)
        images = torch.stack([image for image, _ in dataset])
        peers = {
            PLAIN: timed(plain_loop, model, dataset)[1],
            "bare OpenVINO": bare_openvino(model, images),
            "bare ONNX Runtime": bare_onnxruntime(model, images),
        }
        show(name, count, {way: taken for way, (_, taken) in found.items()} | peers)
        for way, (ready, taken) in found.items():
            print(f"  {way} gets ready in {ready - (CALIBRATION_IMAGES + 2) * taken / count:.0f} s")
    phone = write_photographs(scratch / "phone", PHONE_IMAGES, PHONE_SIZE)
    model, preprocess = zoo.load("sup_rn18_a1")
    seconds = {
        "riskzoo": extracting("sup_rn18_a1", first, phone)[1],
        PLAIN: timed(plain_loop, model, ImageFolder(phone, preprocess))[1],
    }
    show("12-megapixel JPEG files through sup_rn18_a1", PHONE_IMAGES, seconds)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
