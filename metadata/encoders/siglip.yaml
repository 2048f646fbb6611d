# Sizes and licence as timm gives them; the date is that of the paper's first arXiv version.
schema: 1

shared:
  objective: siglip
  ssl_mode: contrastive
  version: 2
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
  pretraining_data: WebLI
  img_size: 224
  views: unknown
  is_aug_invariant: unknown
  augmentations: unknown
  top1: unknown
  year: 2025
  month: 2
  license: Apache-2.0
  is_official: true
  is_industry: unknown
  is_our_extract: unknown
  n_pus: unknown
  pu_type: unknown
  time_hours: unknown

encoders:
  siglip2_so400m14:
    backbone: siglip_vitso400m_14
    where: https://huggingface.co/timm/vit_so400m_patch14_siglip_224.v2_webli
    paper: https://arxiv.org/abs/2502.14786
  siglip2_vitB16:
    backbone: siglip_vitb16
    where: https://huggingface.co/timm/vit_base_patch16_siglip_224.v2_webli
    paper: https://arxiv.org/abs/2502.14786
  siglip2_vitL16_px256:
    backbone: siglip_vitl16
    architecture: vitl
    family: vit
    patch_size: 16
    n_parameters: 315_956_224
    z_dim: 1024
    z_layer: attnpool
    img_size: 256
    where: https://huggingface.co/timm/vit_large_patch16_siglip_256.v2_webli
    paper: https://arxiv.org/abs/2502.14786
  siglip_so400m14:
    version: 1
    backbone: siglip_vitso400m_14
    where: https://huggingface.co/timm/vit_so400m_patch14_siglip_224.webli
    paper: https://arxiv.org/abs/2303.15343
    year: 2023
    month: 3
  siglip_vitB16:
    version: 1
    backbone: siglip_vitb16
    where: https://huggingface.co/timm/vit_base_patch16_siglip_224.webli
    paper: https://arxiv.org/abs/2303.15343
    year: 2023
    month: 3
  siglip2_vitB32_px256:
    backbone: siglip_vitb32
    architecture: vitb
    family: vit
    patch_size: 32
    n_parameters: 94_552_320
    z_dim: 768
    z_layer: attnpool
    img_size: 256
    where: https://huggingface.co/timm/vit_base_patch32_siglip_256.v2_webli
    paper: https://arxiv.org/abs/2502.14786
