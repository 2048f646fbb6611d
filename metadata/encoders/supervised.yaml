# Facts from Dubois, Hashimoto and Liang (ICML 2023) and the publisher. Corrections: published/errata.yaml.
schema: 1

shared:
  objective: null
  ssl_mode: supervised
  version: null
  n_negatives: null
  n_classes: null
  is_stopgrad: null
  is_ema: null
  projection1_arch: null
  projection2_arch: null
  projection_same: null
  projection_hid_width: null
  projection_hid_depth: null
  projection_nparameters: null
  pred_dim: null
  epochs: unknown
  batch_size: unknown
  optimizer: unknown
  learning_rate: unknown
  weight_decay: unknown
  scheduler: unknown
  img_size: 224
  views: unknown
  is_aug_invariant: null
  augmentations: unknown
  year: unknown
  month: unknown
  license: Apache-2.0
  is_official: false
  is_industry: unknown
  is_our_extract: false
  n_pus: unknown
  pu_type: unknown
  time_hours: unknown

encoders:
  sup_convnextB:
    backbone: convnextb
    n_parameters: 87_566_464
    pretraining_data: ImageNet-1K
    top1: 83.8
    where: https://github.com/rwightman/pytorch-image-models
    is_official: true
  sup_convnextS:
    backbone: convnexts
    n_parameters: 49_454_688
    pretraining_data: ImageNet-1K
    top1: 83.1
    where: https://github.com/rwightman/pytorch-image-models
    is_official: true
  sup_mobilenetv3L:
    backbone: mobilenetv3l
    optimizer: rmsprop
    pretraining_data: ImageNet-1K
    top1: unknown
    where: https://huggingface.co/timm/mobilenetv3_large_100.ra_in1k
    paper: https://arxiv.org/abs/1905.02244
  sup_mobilenetv4S:
    backbone: mobilenetv4s
    architecture: mobilenetv4s
    family: mobilenet
    patch_size: null
    n_parameters: 2_493_024
    z_dim: 1280
    z_layer: pooled
    epochs: 2400
    pretraining_data: ImageNet-1K
    top1: unknown
    where: https://huggingface.co/timm/mobilenetv4_conv_small.e2400_r224_in1k
    paper: https://arxiv.org/abs/2404.10518
    year: 2024
    month: 4
  sup_rn101:
    backbone: resnet101
    pretraining_data: ImageNet-1K
    top1: 78.312
    where: https://github.com/pytorch/vision
    license: BSD-3-Clause
  sup_rn18_a1:
    backbone: resnet18
    optimizer: lamb
    scheduler: cosine
    pretraining_data: ImageNet-1K
    top1: unknown
    where: https://huggingface.co/timm/resnet18.a1_in1k
    paper: https://arxiv.org/abs/2110.00476
    year: 2021
    month: 10
    is_official: true
  sup_rn50:
    backbone: resnet50
    pretraining_data: ImageNet-1K
    top1: 76.13
    where: https://github.com/pytorch/vision
    license: BSD-3-Clause
  sup_rn50_a1:
    backbone: resnet50
    optimizer: lamb
    scheduler: cosine
    pretraining_data: ImageNet-1K
    top1: unknown
    where: https://huggingface.co/timm/resnet50.a1_in1k
    paper: https://arxiv.org/abs/2110.00476
    year: 2021
    month: 10
    is_official: true
  sup_rn50w2:
    backbone: wide_resnet50_2
    pretraining_data: ImageNet-1K
    top1: 78.468
    where: https://github.com/pytorch/vision
    license: BSD-3-Clause
  sup_vitB16:
    backbone: vitb16
    pretraining_data: ImageNet-22K
    finetuning_data: ImageNet-1K
    top1: 84.53
    where: https://github.com/rwightman/pytorch-image-models
  sup_vitB16_dino:
    same_weights_as: sup_vitB16
    z_dim: 1536
    z_layer: cls+avg
    top1: null
    is_our_extract: true
  sup_vitB16_dino_extractS:
    same_weights_as: sup_vitB16
    z_dim: 3072
    z_layer: 4xcls
    top1: null
    is_our_extract: true
  sup_vitb16_hf:
    backbone: vitb16
    batch_size: 4096
    pretraining_data: ImageNet-22K
    finetuning_data: ImageNet-1K
    top1: unknown
    where: https://huggingface.co/google/vit-base-patch16-224
    is_official: true
    is_industry: true
    n_pus: 8
    pu_type: TPU v3
  sup_vitB32:
    backbone: vitb32
    pretraining_data: ImageNet-22K
    finetuning_data: ImageNet-1K
    top1: 80.724
    where: https://github.com/rwightman/pytorch-image-models
  sup_vitB8:
    backbone: vitb8
    pretraining_data: ImageNet-22K
    finetuning_data: ImageNet-1K
    top1: 85.79
    where: https://github.com/rwightman/pytorch-image-models
  sup_vitB8_dino:
    same_weights_as: sup_vitB8
    z_dim: 1536
    z_layer: cls+avg
    top1: null
    is_our_extract: true
  sup_vitL16:
    backbone: vitl16
    pretraining_data: ImageNet-22K
    finetuning_data: ImageNet-1K
    top1: 85.844
    where: https://github.com/rwightman/pytorch-image-models
  sup_vitS16:
    backbone: vits16
    pretraining_data: ImageNet-22K
    finetuning_data: ImageNet-1K
    top1: 81.396
    where: https://github.com/rwightman/pytorch-image-models
  sup_vitS16_dino:
    same_weights_as: sup_vitS16
    z_dim: 1536
    z_layer: 4xcls
    top1: null
    is_our_extract: true
  sup_vitS16_dino_extractB:
    same_weights_as: sup_vitS16
    z_dim: 768
    z_layer: cls+avg
    top1: null
    is_our_extract: true
