version: 1
shared:
  family: dinov2
  homepage: https://github.com/facebookresearch/dinov2
  license: Apache-2.0
  readout: cls
  preprocess: {resize: 256, crop: 224, interpolation: bicubic}
  note: Runs at the 224 pixels at which its publisher evaluates it. It was last trained at 518.
encoders:
  dinov2_vitS14:
    architecture: dinov2-vit-s14
    dim: 384
    n_parameters: 21628800
    evidence: real
    weights:
      - repo: facebook/dinov2-small
        revision: ed25f3a31f01632728cabb09d1542f84ab7b0056
        sha256: ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1
      - repo: timm/vit_small_patch14_dinov2.lvd142m
      - url: https://dl.fbaipublicfiles.com/dinov2/dinov2_vits14/dinov2_vits14_pretrain.pth
  dinov2_vitS14_reg:
    architecture: vit_small_patch14_reg4_dinov2
    dim: 384
    n_parameters: 21629952
    evidence: built
    weights:
      - repo: timm/vit_small_patch14_reg4_dinov2.lvd142m
      - url: https://dl.fbaipublicfiles.com/dinov2/dinov2_vits14/dinov2_vits14_reg4_pretrain.pth
  dinov2_vitB14:
    architecture: dinov2-vit-b14
    dim: 768
    n_parameters: 85724928
    evidence: real
    weights:
      - repo: facebook/dinov2-base
        revision: f9e44c814b77203eaa57a6bdbbd535f21ede1415
        sha256: d73036b56966966d07975d696bde331762f37297e2f095de8cea0040c3aa0841
      - repo: timm/vit_base_patch14_dinov2.lvd142m
      - url: https://dl.fbaipublicfiles.com/dinov2/dinov2_vitb14/dinov2_vitb14_pretrain.pth
  dinov2_vitB14_reg:
    architecture: vit_base_patch14_reg4_dinov2
    dim: 768
    n_parameters: 85727232
    evidence: built
    weights:
      - repo: timm/vit_base_patch14_reg4_dinov2.lvd142m
      - url: https://dl.fbaipublicfiles.com/dinov2/dinov2_vitb14/dinov2_vitb14_reg4_pretrain.pth
  dinov2_vitL14:
    architecture: dinov2-vit-l14
    dim: 1024
    n_parameters: 303227904
    evidence: built
    weights:
      - repo: timm/vit_large_patch14_dinov2.lvd142m
      - url: https://dl.fbaipublicfiles.com/dinov2/dinov2_vitl14/dinov2_vitl14_pretrain.pth
  dinov2_vitL14_reg:
    architecture: vit_large_patch14_reg4_dinov2
    dim: 1024
    n_parameters: 303230976
    evidence: built
    weights:
      - repo: timm/vit_large_patch14_reg4_dinov2.lvd142m
      - url: https://dl.fbaipublicfiles.com/dinov2/dinov2_vitl14/dinov2_vitl14_reg4_pretrain.pth
  dinov2_vitG14:
    architecture: dinov2-vit-g14
    dim: 1536
    n_parameters: 1134769664
    evidence: built
    weights:
      - repo: timm/vit_giant_patch14_dinov2.lvd142m
      - url: https://dl.fbaipublicfiles.com/dinov2/dinov2_vitg14/dinov2_vitg14_pretrain.pth
  dinov2_vitG14_reg:
    architecture: vit_giant_patch14_reg4_dinov2
    dim: 1536
    n_parameters: 1134774272
    evidence: built
    weights:
      - repo: timm/vit_giant_patch14_reg4_dinov2.lvd142m
      - url: https://dl.fbaipublicfiles.com/dinov2/dinov2_vitg14/dinov2_vitg14_reg4_pretrain.pth
