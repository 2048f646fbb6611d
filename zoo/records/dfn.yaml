version: 1
shared:
  family: dfn
  # As on the publisher's model card, which allows research only. timm still gives an earlier licence.
  license: LicenseRef-Apple-AMLR
  readout: cls
  preprocess:
    resize: 224
    crop: 224
    interpolation: bicubic
    mean: [0.48145466, 0.4578275, 0.40821073]
    std: [0.26862954, 0.26130258, 0.27577711]
  evidence: built
encoders:
  dfn_vitL14:
    homepage: https://huggingface.co/timm/vit_large_patch14_clip_224.dfn2b
    architecture: vit_large_patch14_clip_quickgelu_224
    dim: 1024
    n_parameters: 303179776
    weights:
      - repo: timm/vit_large_patch14_clip_224.dfn2b
      - repo: timm/vit_large_patch14_clip_224.dfn2b
        file: open_clip_model.safetensors
  dfn_vitH14:
    homepage: https://huggingface.co/timm/vit_huge_patch14_clip_224.dfn5b
    architecture: vit_huge_patch14_clip_quickgelu_224
    dim: 1280
    n_parameters: 630766080
    preprocess:
      resize: 224
      crop: 224
      squash: true
      interpolation: bicubic
      mean: [0.48145466, 0.4578275, 0.40821073]
      std: [0.26862954, 0.26130258, 0.27577711]
    weights:
      - repo: timm/vit_huge_patch14_clip_224.dfn5b
      - repo: timm/vit_huge_patch14_clip_224.dfn5b
        file: open_clip_model.safetensors
