# Facts from Dubois, Hashimoto and Liang (ICML 2023) and the publisher. Corrections: published/errata.yaml.
schema: 1

shared:
  version: 1
  n_negatives: null
  n_classes: null
  is_stopgrad: false
  is_ema: false
  backbone: resnet50
  projection1_arch: mlp
  projection2_arch: mlp
  projection_same: true
  projection_hid_width: 2048
  projection_hid_depth: 1
  pred_dim: 128
  epochs: 200
  optimizer: sgd
  scheduler: cosine
  pretraining_data: ImageNet-1K
  img_size: 224
  views: 2x224
  is_aug_invariant: true
  where: https://github.com/open-mmlab/mmselfsup
  year: 2020
  license: Apache-2.0
  is_official: false
  is_industry: true
  is_our_extract: false
  n_pus: 8
  pu_type: unknown
  time_hours: unknown

encoders:
  simclr_rn50_bs4096_ep200_mmselfsup:
    objective: simclr
    ssl_mode: contrastive
    n_negatives: 8192
    projection_nparameters: 4_456_448
    batch_size: 4096
    optimizer: lars
    learning_rate: 0.3
    weight_decay: 1e-6
    augmentations: [crop, color, blur, flip, normalize]
    top1: 66.66
    month: 2
    notes: The study measured these weights under DeepCluster's name.
    n_pus: 16
  deepcluster_rn50_sobel_mmselfsup:
    objective: deepcluster
    ssl_mode: clustering
    n_classes: 10000
    is_stopgrad: true
    backbone: resnet50sobel
    architecture: resnet50
    family: resnet
    patch_size: null
    n_parameters: 23_504_896
    z_dim: 2048
    z_layer: avgpool
    projection_nparameters: 4_456_448
    batch_size: 512
    learning_rate: 0.1
    weight_decay: 1e-5
    scheduler: multistep
    views: 224
    augmentations: [crop, gray, color, flip, rotate, normalize]
    top1: 46.92
    year: 2018
    month: 7
    pu_type: V100
  deepcluster_rn50_bs512_ep200_mmselfsup:
    same_weights_as: deepcluster_rn50_sobel_mmselfsup
  densecl_rn50_200ep_mmselfsup:
    objective: densecl
    ssl_mode: hierarchical
    n_negatives: 512
    projection_hid_width: 512
    projection_nparameters: 2e6
    pred_dim: 256
    batch_size: 256
    learning_rate: 0.03
    weight_decay: 0.0001
    is_aug_invariant: false
    augmentations: [crop, gray, color, flip, blur, normalize]
    top1: 63.34
    month: 9
    is_industry: false
  odc_rn50_440ep_mmselfsup:
    objective: odc
    ssl_mode: clustering
    n_classes: 10000
    projection2_arch: null
    projection_same: null
    projection_hid_width: 512
    projection_nparameters: 2e6
    pred_dim: 256
    epochs: 440
    batch_size: 512
    learning_rate: 0.03
    weight_decay: 1e-5
    scheduler: multistep
    augmentations: [crop, gray, color, flip, rotate, normalize]
    top1: 53.42
    month: 6
    is_industry: false
  relativeloc_rn50_70ep_mmselfsup:
    objective: locnet
    ssl_mode: transform
    n_classes: 8
    projection2_arch: null
    projection_same: null
    projection_hid_width: 4096
    projection_hid_depth: 3
    projection_nparameters: 50e6
    epochs: 70
    batch_size: 512
    learning_rate: 0.1
    weight_decay: 0.0001
    scheduler: multistep
    augmentations: [crop, gray, normalize]
    top1: 39.65
    year: 2015
    month: 5
    is_industry: false
  simclr_rn50_bs256_ep200_mmselfsup:
    objective: simclr
    ssl_mode: contrastive
    n_negatives: 512
    projection_nparameters: 4_456_448
    batch_size: 256
    optimizer: lars
    learning_rate: 0.3
    weight_decay: 1e-6
    augmentations: [crop, color, blur, flip, normalize]
    top1: 62.56
    month: 2
  simsiam_rn50_bs256_ep200_mmselfsup:
    objective: simsiam
    ssl_mode: siamese
    is_stopgrad: true
    projection_hid_depth: 5
    projection_nparameters: 17e6
    pred_dim: 512
    batch_size: 256
    learning_rate: 0.05
    weight_decay: 0.0001
    augmentations: [crop, gray, color, flip, blur, normalize]
    top1: 69.84
    month: 10
