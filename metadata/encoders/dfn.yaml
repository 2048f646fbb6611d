# Sizes as timm gives them, and the licence as the publisher does; the date is that of the paper's first arXiv version.
schema: 1

shared:
  objective: clip
  ssl_mode: contrastive
  version: 1
  n_negatives: unknown
  n_classes: unknown
  is_stopgrad: unknown
  is_ema: unknown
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
  img_size: 224
  views: unknown
  is_aug_invariant: unknown
  augmentations: unknown
  top1: unknown
  paper: https://arxiv.org/abs/2309.17425
  year: 2023
  month: 9
  license: LicenseRef-Apple-AMLR
  is_official: true
  is_industry: unknown
  is_our_extract: unknown
  n_pus: unknown
  pu_type: unknown
  time_hours: unknown

encoders:
  dfn_vitH14:
    backbone: vith14
    n_parameters: 630_766_080
    pretraining_data: DFN-5B
    where: https://huggingface.co/timm/vit_huge_patch14_clip_224.dfn5b
  dfn_vitL14:
    backbone: vitl14
    pretraining_data: DFN-2B
    where: https://huggingface.co/timm/vit_large_patch14_clip_224.dfn2b
