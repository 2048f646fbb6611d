# Facts from Dubois, Hashimoto and Liang (ICML 2023) and the publisher. Corrections: published/errata.yaml.
schema: 1

shared:
  objective: moco
  ssl_mode: contrastive
  version: 2
  n_negatives: 65536
  n_classes: null
  is_stopgrad: true
  is_ema: true
  backbone: resnet50
  projection1_arch: mlp
  projection2_arch: mlp
  projection_same: true
  projection_hid_width: 2048
  projection_hid_depth: 1
  projection_nparameters: 5e6
  pred_dim: 128
  batch_size: 256
  optimizer: sgd
  learning_rate: 0.03
  weight_decay: 0.0001
  scheduler: cosine
  pretraining_data: ImageNet-1K
  img_size: 224
  views: 2x224
  is_aug_invariant: true
  augmentations: [crop, flip, color, gray, blur, autoaugment, jigsaw, normalize]
  where: https://github.com/HobbitLong/PyContrast
  year: 2020
  month: 5
  license: BSD-2-Clause
  is_official: true
  is_industry: false
  is_our_extract: false
  n_pus: 8
  pu_type: unknown
  time_hours: unknown

encoders:
  infomin_rn50_200ep:
    epochs: 200
    top1: 70.1
  infomin_rn50_800ep:
    epochs: 800
    top1: 73
