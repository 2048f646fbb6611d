# Sizes and licence as timm gives them; the date is that of the paper's first arXiv version.
schema: 1

shared:
  objective: clip
  ssl_mode: contrastive
  version: 1
  n_negatives: unknown
  n_classes: unknown
  is_stopgrad: unknown
  is_ema: unknown
  family: vit
  z_layer: attnpool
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
  views: unknown
  is_aug_invariant: unknown
  augmentations: unknown
  top1: unknown
  paper: https://arxiv.org/abs/2504.13181
  year: 2025
  month: 4
  license: Apache-2.0
  is_official: true
  is_industry: unknown
  is_our_extract: unknown
  notes: Distilled from a larger model.
  n_pus: unknown
  pu_type: unknown
  time_hours: unknown

encoders:
  pe_core_vitB16:
    backbone: pe_vitb16
    architecture: vitb
    patch_size: 16
    n_parameters: 92_886_528
    z_dim: 768
    pretraining_data: unknown
    img_size: 224
    where: https://huggingface.co/timm/vit_pe_core_base_patch16_224.fb
  pe_core_vitL14_px336:
    backbone: pe_vitl14
    architecture: vitl
    patch_size: 14
    n_parameters: 316_102_656
    z_dim: 1024
    pretraining_data: MetaCLIP-5.4B
    img_size: 336
    where: https://huggingface.co/timm/vit_pe_core_large_patch14_336.fb
  pe_core_vitT16_px384:
    backbone: pe_vitt16
    architecture: vitt
    patch_size: 16
    n_parameters: 6_042_240
    z_dim: 192
    pretraining_data: unknown
    img_size: 384
    where: https://huggingface.co/timm/vit_pe_core_tiny_patch16_384.fb
  pe_core_vitS16_px384:
    backbone: pe_vits16
    architecture: vits
    patch_size: 16
    n_parameters: 23_586_048
    z_dim: 384
    pretraining_data: unknown
    img_size: 384
    where: https://huggingface.co/timm/vit_pe_core_small_patch16_384.fb
