version: 1
shared:
  family: google
  homepage: https://github.com/google-research/vision_transformer
  license: Apache-2.0
encoders:
  sup_vitb16_hf:
    architecture: vit-b16-hf
    readout: cls
    dim: 768
    n_parameters: 85798656
    preprocess:
      resize: 224
      crop: 224
      interpolation: bilinear
      mean: [0.5, 0.5, 0.5]
      std: [0.5, 0.5, 0.5]
      squash: true
    evidence: real
    weights:
      - repo: google/vit-base-patch16-224
        revision: 3f49326eb077187dfe1c2a2bb15fbd74e6ab91e3
        sha256: 1cea07110a4a47edc51420b2dda6f3b8b58e7256e8f44b4ea6aa9696162ccb5d
