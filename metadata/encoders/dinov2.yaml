# Sizes and licence as timm gives them; the date is that of the paper's first arXiv version.
schema: 1

shared:
  objective: dino
  ssl_mode: unknown
  version: 2
  n_negatives: unknown
  n_classes: unknown
  is_stopgrad: unknown
  is_ema: unknown
  family: vit
  patch_size: 14
  z_layer: cls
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
  pretraining_data: LVD-142M
  img_size: 224
  views: unknown
  is_aug_invariant: unknown
  augmentations: unknown
  where: https://github.com/facebookresearch/dinov2
  year: 2023
  license: Apache-2.0
  is_official: true
  is_industry: unknown
  is_our_extract: unknown
  n_pus: unknown
  pu_type: unknown
  time_hours: unknown

encoders:
  dinov2_vitB14:
    backbone: dinov2_vitb14
    architecture: vitb
    n_parameters: 85_724_928
    z_dim: 768
    top1: 84.5
    paper: https://arxiv.org/abs/2304.07193
    month: 4
    notes: Distilled from a larger model.
  dinov2_vitB14_reg:
    backbone: dinov2_vitb14_reg
    architecture: vitb
    n_parameters: 85_727_232
    z_dim: 768
    top1: 84.6
    paper: https://arxiv.org/abs/2309.16588
    month: 9
    notes: Distilled from a larger model.
  dinov2_vitG14:
    backbone: dinov2_vitg14
    architecture: vitg
    n_parameters: 1_134_769_664
    z_dim: 1536
    top1: 86.5
    paper: https://arxiv.org/abs/2304.07193
    month: 4
  dinov2_vitG14_reg:
    backbone: dinov2_vitg14_reg
    architecture: vitg
    n_parameters: 1_134_774_272
    z_dim: 1536
    top1: 87.1
    paper: https://arxiv.org/abs/2309.16588
    month: 9
  dinov2_vitL14:
    backbone: dinov2_vitl14
    architecture: vitl
    n_parameters: 303_227_904
    z_dim: 1024
    top1: 86.3
    paper: https://arxiv.org/abs/2304.07193
    month: 4
    notes: Distilled from a larger model.
  dinov2_vitL14_reg:
    backbone: dinov2_vitl14_reg
    architecture: vitl
    n_parameters: 303_230_976
    z_dim: 1024
    top1: 86.7
    paper: https://arxiv.org/abs/2309.16588
    month: 9
    notes: Distilled from a larger model.
  dinov2_vitS14:
    backbone: dinov2_vits14
    architecture: vits
    n_parameters: 21_628_800
    z_dim: 384
    top1: 81.1
    paper: https://arxiv.org/abs/2304.07193
    month: 4
    notes: Distilled from a larger model.
  dinov2_vitS14_reg:
    backbone: dinov2_vits14_reg
    architecture: vits
    n_parameters: 21_629_952
    z_dim: 384
    top1: 80.9
    paper: https://arxiv.org/abs/2309.16588
    month: 9
    notes: Distilled from a larger model.
