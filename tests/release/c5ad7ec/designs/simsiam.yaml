# Facts from Dubois, Hashimoto and Liang (ICML 2023) and the publisher. Corrections: published/errata.yaml.
schema: 1

shared:
  objective: simsiam
  ssl_mode: siamese
  version: 1
  n_negatives: null
  n_classes: null
  is_stopgrad: true
  is_ema: false
  backbone: resnet50
  projection1_arch: mlp
  projection2_arch: mlp
  projection_same: false
  projection_hid_width: 2048
  projection_hid_depth: 2
  projection_nparameters: 9e6
  pred_dim: 512
  epochs: 100
  optimizer: lars
  learning_rate: 0.05
  weight_decay: 0.0001
  scheduler: cosine
  pretraining_data: ImageNet-1K
  img_size: 224
  views: 2x224
  is_aug_invariant: true
  augmentations: [crop, color, blur, gray, flip, normalize]
  where: https://github.com/facebookresearch/simsiam
  year: 2020
  month: 10
  license: CC-BY-NC-4.0
  is_official: true
  is_industry: true
  is_our_extract: false
  n_pus: unknown
  pu_type: unknown
  time_hours: unknown

encoders:
  simsiam_rn50_bs256_ep100:
    batch_size: 256
    top1: 68.3
  simsiam_rn50_bs512_ep100:
    batch_size: 512
    top1: 68.1
