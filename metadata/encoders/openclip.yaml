# Facts from Dubois, Hashimoto and Liang (ICML 2023) and the publisher. Corrections: published/errata.yaml.
schema: 1

shared:
  objective: clip
  ssl_mode: contrastive
  version: 1
  n_classes: null
  is_stopgrad: false
  is_ema: false
  projection1_arch: linear
  projection2_arch: linear
  projection_same: false
  projection_hid_width: null
  projection_hid_depth: null
  epochs: 32
  optimizer: adamw
  weight_decay: 0.2
  scheduler: cosine
  pretraining_data: LAION-2B
  img_size: 224
  views: 2x224
  is_aug_invariant: true
  augmentations: [crop, normalize]
  where: https://github.com/mlfoundations/open_clip
  year: 2022
  month: 12
  license: MIT
  is_official: true
  is_industry: false
  is_our_extract: false
  pu_type: A100

encoders:
  openclip_vitB32:
    n_negatives: 79104
    backbone: vitb32
    n_parameters: 87_456_000
    projection_nparameters: 0.3e6
    pred_dim: 512
    batch_size: 79104
    learning_rate: 0.001
    top1: 76.9
    n_pus: 824
    time_hours: 51
  openclip_vitG14:
    n_negatives: 64000
    backbone: vitg14
    projection_nparameters: 1e6
    pred_dim: 1024
    batch_size: 64000
    learning_rate: 0.0005
    top1: 84.1
    n_pus: 800
    time_hours: 137
  openclip_vitG14_extractB:
    same_weights_as: openclip_vitG14
    z_dim: 2816
    z_layer: cls+avg
    top1: null
    is_our_extract: true
  openclip_vitG14_extractPred:
    same_weights_as: openclip_vitG14
    n_parameters: 1_012_645_632
    z_dim: 1024
    z_layer: proj
    top1: null
    is_our_extract: true
  openclip_vitG14_extractS:
    same_weights_as: openclip_vitG14
    z_dim: 5632
    z_layer: 4xcls
    top1: null
    is_our_extract: true
  openclip_vitH14:
    n_negatives: 79104
    backbone: vith14
    n_parameters: 630_766_080
    projection_nparameters: 1e6
    pred_dim: 1024
    batch_size: 79104
    learning_rate: 0.0005
    top1: 84.9
    n_pus: 824
    time_hours: 279
  openclip_vitH14_extractB:
    same_weights_as: openclip_vitH14
    z_dim: 2560
    z_layer: cls+avg
    top1: null
    is_our_extract: true
  openclip_vitH14_extractPred:
    same_weights_as: openclip_vitH14
    n_parameters: 632_076_800
    z_dim: 1024
    z_layer: proj
    top1: null
    is_our_extract: true
  openclip_vitH14_extractS:
    same_weights_as: openclip_vitH14
    z_dim: 5120
    z_layer: 4xcls
    top1: null
    is_our_extract: true
  openclip_vitL14:
    n_negatives: 86016
    backbone: vitl14
    projection_nparameters: 0.8e6
    pred_dim: 768
    batch_size: 86016
    learning_rate: 0.001
    top1: 83.5
    n_pus: 1024
    time_hours: 122
  datacomp_vitB32:
    n_negatives: unknown
    backbone: vitb32
    n_parameters: 87_456_000
    projection_nparameters: 0.3e6
    pred_dim: 512
    epochs: unknown
    batch_size: unknown
    learning_rate: unknown
    pretraining_data: DataComp-1B
    top1: unknown
    where: https://huggingface.co/laion/CLIP-ViT-B-32-DataComp.XL-s13B-b90K
    paper: https://arxiv.org/abs/2304.14108
    year: 2023
    month: 4
    n_pus: unknown
    pu_type: unknown
    time_hours: unknown
