version: 1
shared:
  family: tipsv2
  homepage: https://huggingface.co/timm/vit_base_patch14_reg1_tipsv2.webli
  # The publisher's repository keeps Apache-2.0, which timm gives, for its code alone.
  license: CC-BY-4.0
encoders:
  tipsv2_vitB14:
    architecture: vit_base_patch14_reg1_tipsv2
    readout: cls
    dim: 768
    n_parameters: 86314752
    preprocess: {resize: 448, crop: 448, interpolation: bicubic, mean: [0.0, 0.0, 0.0], std: [1.0, 1.0, 1.0]}
    evidence: built
    weights:
      - repo: timm/vit_base_patch14_reg1_tipsv2.webli
