version: 1
shared:
  family: mae
  homepage: https://github.com/facebookresearch/mae
  license: CC-BY-NC-4.0
  readout: cls
  preprocess: {resize: 256, crop: 224, interpolation: bicubic}
  augmentation: mae
  prefixes: [model.]
  evidence: oracle
encoders:
  mae_vitB16:
    architecture: vit-b16
    dim: 768
    n_parameters: 85798656
    evidence: real
    weights:
      - repo: facebook/vit-mae-base
        revision: 25b184bea5538bf5c4c852c79d221195fdd2778d
        sha256: 479dcef4bd5df06259399027b789f21e9d9a1b79f37155a64176d55bc26fdae8
      - repo: timm/vit_base_patch16_224.mae
      - url: https://dl.fbaipublicfiles.com/mae/pretrain/mae_pretrain_vit_base.pth
        md5: "8cad7c"
  mae_vitL16:
    architecture: vit-l16
    dim: 1024
    n_parameters: 303301632
    weights:
      - repo: timm/vit_large_patch16_224.mae
      - url: https://dl.fbaipublicfiles.com/mae/pretrain/mae_pretrain_vit_large.pth
        md5: "b8b06e"
  mae_vitH14:
    architecture: vit-h14
    dim: 1280
    n_parameters: 630764800
    weights:
      - repo: timm/vit_huge_patch14_224.mae
      - url: https://dl.fbaipublicfiles.com/mae/pretrain/mae_pretrain_vit_huge.pth
        md5: "9bdbb0"
