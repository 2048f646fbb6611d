version: 1
shared:
  family: aimv2
  # As on the publisher's model card, which allows research only. timm still gives an earlier licence.
  license: LicenseRef-Apple-AMLR
  readout: avg
  preprocess:
    resize: 224
    crop: 224
    interpolation: bicubic
    mean: [0.48145466, 0.4578275, 0.40821073]
    std: [0.26862954, 0.26130258, 0.27577711]
  evidence: built
encoders:
  aimv2_vitL14:
    homepage: https://huggingface.co/timm/aimv2_large_patch14_224.apple_pt
    architecture: aimv2_large_patch14_224
    dim: 1024
    n_parameters: 309197824
    weights:
      - repo: timm/aimv2_large_patch14_224.apple_pt
  aimv2_vitH14:
    homepage: https://huggingface.co/timm/aimv2_huge_patch14_224.apple_pt
    architecture: aimv2_huge_patch14_224
    dim: 1536
    n_parameters: 680851968
    weights:
      - repo: timm/aimv2_huge_patch14_224.apple_pt
