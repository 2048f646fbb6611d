# Sizes as timm gives them, and the licence as the publisher does; the date is that of the paper's first arXiv version.
schema: 1

shared:
  objective: aim
  ssl_mode: generative
  version: 2
  n_negatives: unknown
  n_classes: unknown
  is_stopgrad: unknown
  is_ema: unknown
  family: vit
  patch_size: 14
  z_layer: avg
  projection1_arch: unknown
  projection2_arch: unknown
  projection_same: unknown
  projection_hid_width: unknown
  projection_hid_depth: unknown
  projection_nparameters: unknown
  pred_dim: unknown
  epochs: unknown
  batch_size: unknown
  optimizer: unknown
  learning_rate: unknown
  weight_decay: unknown
  scheduler: unknown
  pretraining_data: unknown
  img_size: 224
  views: unknown
  is_aug_invariant: unknown
  augmentations: unknown
  top1: unknown
  paper: https://arxiv.org/abs/2411.14402
  year: 2024
  month: 11
  license: LicenseRef-Apple-AMLR
  is_official: true
  is_industry: unknown
  is_our_extract: unknown
  n_pus: unknown
  pu_type: unknown
  time_hours: unknown

encoders:
  aimv2_vitH14:
    backbone: aimv2_vith14
    architecture: vith
    n_parameters: 680_851_968
    z_dim: 1536
    where: https://huggingface.co/timm/aimv2_huge_patch14_224.apple_pt
  aimv2_vitL14:
    backbone: aimv2_vitl14
    architecture: vitl
    n_parameters: 309_197_824
    z_dim: 1024
    where: https://huggingface.co/timm/aimv2_large_patch14_224.apple_pt
