import copy
import threading

import numpy as np
import pytest
import torch
from PIL import Image
from sklearn.datasets import load_sample_images
from torchvision.transforms import ToTensor

from riskzoo import zoo
from riskzoo.evaluate import InputError, extract_features
from riskzoo.evaluate.features.extract import Extractor
from riskzoo.evaluate.features.network import Network
from riskzoo.evaluate.features.specs import by_backbone, resolve_encoder, resolve_encoders
from riskzoo.evaluate.numerics import devices as hardware
from support.images import digits, linear_encoder, training_set, write_folder

PAIRS = digits(3, 4)
EXACT = {"precision": "fp32", "progress": False}


def plain(model, preprocess):
    with torch.no_grad():
        return model(torch.stack([preprocess(picture.convert("RGB")) for picture, _ in PAIRS])).numpy()


@pytest.mark.parametrize("options", [{}, {"batch_size": 5, "workers": 3}, {"batch_size": 1, "workers": 0}])
def test_features_equal_a_plain_loop(options):
    features = extract_features(linear_encoder(), PAIRS, **EXACT, **options)["train"]
    np.testing.assert_allclose(features.values, plain(linear_encoder(), ToTensor()), atol=1e-6)
    assert list(features.labels) == [label for _, label in PAIRS]


@pytest.mark.parametrize(
    "name",
    [
        "init_rn18",
        "simclr_rn50",
        "byol_rn50_bs4096",
        "dissl_resnet50_d4096_e100_m2",
        "timm/resnet10t",
    ],
)
def test_folding_batch_norms_changes_no_feature(name, monkeypatch):
    model, preprocess = zoo.load(name, pretrained=False, image_size=32)
    torch.manual_seed(0)
    for norm in model.modules():
        if isinstance(norm, torch.nn.BatchNorm2d):
            for tensor in (norm.running_var, norm.weight.data):
                tensor.uniform_(0.5, 1)
            norm.running_mean.normal_(std=0.1)
    truth = plain(model, preprocess)
    monkeypatch.setattr(zoo, "load", lambda *_, **__: (model, preprocess))
    values = extract_features(name, PAIRS, cache=False, **EXACT)["train"].values
    np.testing.assert_allclose(values, truth, atol=1e-4 * abs(truth).max())


def test_read_outs_of_one_backbone_share_a_pass():
    [group] = by_backbone(resolve_encoders(["init_vits16:cls", "INIT_VITS16:avg"], image_size=32))
    extractor = Extractor(group, **EXACT)
    features = extractor.extract(training_set(PAIRS))
    assert extractor.forward_passes == len(PAIRS)
    for [found], readout in zip(features, ("cls", "avg"), strict=True):
        truth = plain(*zoo.load("init_vits16", readout=readout, image_size=32))
        np.testing.assert_allclose(found.values, truth, atol=1e-4)


def test_half_precision_is_close_and_recorded():
    features = extract_features(linear_encoder(), PAIRS, precision="bf16", progress=False)["train"]
    assert (features.values.dtype, features.origin.precision) == (np.float16, "bf16")
    np.testing.assert_allclose(features.values, plain(linear_encoder(), ToTensor()), atol=0.01)


@pytest.mark.parametrize("factor", [1e9, 1e-9])
def test_features_outside_half_precision_fall_back_to_full(monkeypatch, factor):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": True}, raising=False)
    features = extract_features(lambda x: x * factor, PAIRS, device="cpu", progress=False)["train"]
    np.testing.assert_allclose(features.values, plain(torch.nn.Flatten(), ToTensor()) * factor, rtol=1e-6)
    with pytest.raises(InputError, match="Use precision fp32"):
        extract_features(lambda x: x * factor, PAIRS, precision="bf16", progress=False)


def test_a_cpu_without_bf16_stays_in_full_precision(monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_f": True}, raising=False)
    assert hardware.pick_precision("auto", torch.device("cpu")) == "fp32"


def test_the_users_module_is_evaluated_and_left_as_it_was():
    module = torch.nn.Sequential(linear_encoder(), torch.nn.BatchNorm1d(16), torch.nn.Dropout())
    before = copy.deepcopy(module).eval()
    values = extract_features(module, PAIRS, **EXACT)["train"].values
    np.testing.assert_allclose(values, plain(before, ToTensor()), atol=1e-6)
    assert module.training
    assert module[1].num_batches_tracked == 0


@pytest.mark.parametrize(
    "error",
    [
        torch.OutOfMemoryError(),
        RuntimeError("MPS backend out of memory (MPS allocated: 8 GB)"),
        RuntimeError("DefaultCPUAllocator: can't allocate memory: you tried to allocate 9 bytes."),
    ],
)
def test_the_batch_halves_when_memory_runs_out(error):
    def greedy(images):
        if len(images) > 3:
            raise error
        return images

    values = extract_features(greedy, PAIRS, **EXACT)["train"].values
    np.testing.assert_array_equal(values, plain(torch.nn.Flatten(), ToTensor()))


def test_a_module_that_cannot_take_channels_last_still_runs():
    values = extract_features(lambda x: x.view(len(x), -1), PAIRS, **EXACT)["train"].values
    np.testing.assert_array_equal(values, plain(torch.nn.Flatten(), ToTensor()))


def test_a_module_that_cannot_be_fingerprinted_is_not_cached(cache):
    module = linear_encoder()
    module.lock = threading.Lock()
    with pytest.warns(UserWarning, match="not cached"):
        extract_features(module, PAIRS, **EXACT)
    assert not list(cache.rglob("*.bin"))


def test_an_unreadable_image_is_named(tmp_path):
    (write_folder(tmp_path, PAIRS) / "two/broken.jpg").write_text("not found")
    with pytest.raises(InputError, match=r"'two/broken.jpg'.*--skip-unreadable"):
        extract_features(linear_encoder(), tmp_path, **EXACT)


@pytest.mark.parametrize(
    ("encoder", "options", "message"),
    [
        (lambda x: x / 0, {}, "NaN or infinite features for '#0'"),
        (lambda x: {"a": x, "b": x}, {}, "unclear which part"),
        (lambda x: x.sum(), {}, "a row per image"),
        (lambda x: x.flatten(1).repeat(1, 2000), {}, "over the limit"),
        ((lambda x: x, lambda picture: picture), {}, "does not turn"),
        (7, {}, "is no encoder"),
        (lambda x: x, {"image_size": 8}, "Resize in your own"),
        (lambda x: x, {"device": "cuda:99"}, "no device"),
        (lambda x: x, {"workers": -1}, "workers is -1"),
        ("init_rn18:cls", {}, "no read-out 'cls'"),
        ("init_rn18@", {}, "Cannot read the encoder"),
        ("init_rn18@99999", {}, "out of range"),
    ],
)
def test_mistakes_name_their_cause(encoder, options, message):
    with pytest.raises(InputError, match=message):
        extract_features(encoder, PAIRS, **EXACT, **options)


def test_patterns_expand_and_names_stay_distinct():
    assert [e.name for e in resolve_encoders(["sup_rn??_a1@32", "SUP_rn18_a1@32"])] == [
        "sup_rn18_a1@32",
        "sup_rn50_a1@32",
    ]
    assert [e.name for e in resolve_encoders([linear_encoder(), linear_encoder(1)])] == [
        "Sequential",
        "Sequential#2",
    ]
    assert resolve_encoder("init_rn18@48", image_size=32).image_size == 48
    with pytest.raises(InputError, match="No encoder matches"):
        resolve_encoders("nothing*")


@pytest.mark.parametrize("wrap", [lambda module: module.forward, lambda module: lambda x: module(x)])
def test_a_method_or_function_also_runs_in_eval_mode(wrap):
    module = torch.nn.Sequential(linear_encoder(), torch.nn.BatchNorm1d(16))
    truth = plain(copy.deepcopy(module).eval(), ToTensor())
    np.testing.assert_allclose(
        extract_features(wrap(module), PAIRS, **EXACT)["train"].values, truth, atol=1e-6
    )
    assert (module[1].training, module[1].num_batches_tracked) == (True, 0)


def test_a_large_jpeg_is_decoded_smaller_unless_the_precision_is_exact(tmp_path, monkeypatch):
    Image.fromarray(load_sample_images().images[0]).resize((2560, 1708)).save(tmp_path / "large.jpg")
    sizes, transform = [], Network.transform
    monkeypatch.setattr(Network, "transform", lambda self, p: sizes.append(p.size) or transform(self, p))
    quick, exact = (
        extract_features("init_rn18@64", tmp_path, precision=p)["train"] for p in ("auto", "fp32")
    )
    assert sizes == [(640, 427), (2560, 1708)] and (quick.origin.draft, exact.origin.draft) == (True, False)
    assert torch.cosine_similarity(torch.tensor(quick.values).float(), torch.tensor(exact.values)) > 0.999
