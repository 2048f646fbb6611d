"""Whatever a user's module returns, its features are found."""

import warnings

import numpy as np
import open_clip
import pytest
import safetensors.torch
import torch
import transformers

from riskzoo import evaluate, zoo
from support.images import digits, linear_encoder

PAIRS = digits(2, 4)
PICTURES = [picture.convert("RGB") for picture, _ in PAIRS]
TOWER = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}


def features(encoder):
    return evaluate.extract_features(encoder, PAIRS, precision="fp32", cache=False, progress=False)[
        "train"
    ].values


@pytest.mark.parametrize(
    "wrap",
    [
        lambda z: {"anything": z},
        lambda z: {"logits": z[:, :3], "features": z},
        lambda z: (z, None),
        lambda z: (z[:, None].expand(-1, 5, -1) + 1, z),
        lambda z: transformers.modeling_outputs.BaseModelOutputWithPooling(z[:, None] + 1, z),
        lambda z: torch.stack([z - 1, z, z + 1], dim=1),
    ],
)
def test_dicts_tuples_outputs_and_tokens_give_the_features(wrap):
    module = linear_encoder()
    with warnings.catch_warnings(action="ignore"):
        np.testing.assert_allclose(features(lambda x: wrap(module(x))), features(module), atol=1e-6)


@pytest.mark.parametrize("half", [torch.float16, torch.bfloat16])
def test_weights_may_be_in_half_precision(half):
    module = linear_encoder().to(half)
    np.testing.assert_allclose(features(module), features(linear_encoder()), atol=0.02)
    assert module[1].weight.dtype == half


def test_only_a_module_that_is_random_in_eval_mode_gets_a_warning():
    with pytest.warns(UserWarning, match="random even in eval mode"):
        features(lambda x: x.flatten(1) * (torch.rand(len(x), 192) > 0.5))
    with warnings.catch_warnings(action="error"):
        features(torch.nn.Sequential(linear_encoder(), torch.nn.Dropout()))


@pytest.fixture
def vit():
    config = transformers.ViTConfig(image_size=16, patch_size=8, **TOWER)
    model, processor = transformers.ViTModel(config).eval(), transformers.ViTImageProcessor(size=16)
    with torch.no_grad():
        return model, processor, model(**processor(PICTURES, return_tensors="pt")).pooler_output


def test_a_transformers_model_comes_with_its_processor_as_a_pair_or_by_name(vit, tmp_path):
    model, processor, truth = vit
    np.testing.assert_allclose(features((model, processor)), truth, atol=1e-5)
    for part in (model, processor):
        part.save_pretrained(tmp_path)
    np.testing.assert_allclose(features(f"hf/{tmp_path}"), truth, atol=1e-5)


def test_code_in_a_repository_is_never_run(tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "mine", "auto_map": {"AutoConfig": "mine.Config"}}')
    (tmp_path / "mine.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(zoo.ZooError, match="never runs"):
        zoo.load(f"hf/{tmp_path}")
    assert not (tmp_path / "ran").exists()


def test_an_open_clip_model_gives_its_own_image_features(tmp_path):
    (config := tmp_path / "Tiny-Test.json").write_text(
        '{"embed_dim": 8, "vision_cfg": {"image_size": 16, "layers": 1, "width": 64, "patch_size": 8}, '
        '"text_cfg": {"context_length": 4, "vocab_size": 8, "width": 8, "heads": 1, "layers": 1}}'
    )
    open_clip.add_model_config(config)
    model, _, transform = open_clip.create_model_and_transforms("Tiny-Test")
    safetensors.torch.save_file(model.state_dict(), file := tmp_path / "tiny.safetensors")
    with torch.no_grad():
        truth = model.eval().encode_image(torch.stack([transform(picture) for picture in PICTURES]))
    np.testing.assert_allclose(features(f"open_clip/tiny-test/{file}"), truth, atol=1e-5)
    with pytest.raises(zoo.ZooError, match=r"no weights 'nothing' for ViT-B-32.*openai"):
        zoo.load("open_clip/ViT-B-32/nothing")
