version: 1
shared:
  family: pe_core
  license: Apache-2.0
  readout: attnpool
  evidence: built
encoders:
  pe_core_vitB16:
    homepage: https://huggingface.co/timm/vit_pe_core_base_patch16_224.fb
    architecture: vit_pe_core_base_patch16_224
    dim: 768
    n_parameters: 92886528
    preprocess:
      resize: 224
      crop: 224
      squash: true
      interpolation: bilinear
      mean: [0.5, 0.5, 0.5]
      std: [0.5, 0.5, 0.5]
    weights:
      - repo: timm/vit_pe_core_base_patch16_224.fb
  pe_core_vitL14_px336:
    homepage: https://huggingface.co/timm/vit_pe_core_large_patch14_336.fb
    architecture: vit_pe_core_large_patch14_336
    dim: 1024
    n_parameters: 316102656
    preprocess:
      resize: 336
      crop: 336
      squash: true
      interpolation: bilinear
      mean: [0.5, 0.5, 0.5]
      std: [0.5, 0.5, 0.5]
    weights:
      - repo: timm/vit_pe_core_large_patch14_336.fb
  pe_core_vitT16_px384:
    homepage: https://huggingface.co/timm/vit_pe_core_tiny_patch16_384.fb
    architecture: vit_pe_core_tiny_patch16_384
    dim: 192
    n_parameters: 6042240
    preprocess:
      resize: 384
      crop: 384
      squash: true
      interpolation: bilinear
      mean: [0.5, 0.5, 0.5]
      std: [0.5, 0.5, 0.5]
    weights:
      - repo: timm/vit_pe_core_tiny_patch16_384.fb
  pe_core_vitS16_px384:
    homepage: https://huggingface.co/timm/vit_pe_core_small_patch16_384.fb
    architecture: vit_pe_core_small_patch16_384
    dim: 384
    n_parameters: 23586048
    preprocess:
      resize: 384
      crop: 384
      squash: true
      interpolation: bilinear
      mean: [0.5, 0.5, 0.5]
      std: [0.5, 0.5, 0.5]
    weights:
      - repo: timm/vit_pe_core_small_patch16_384.fb
