# Networks that records name. A record may also name any timm model that is not listed here.
#   timm, builder  the timm model, or one of the builders in networks.py
#   options        its keyword arguments
#   projection     width of CLIP's image-text space; `quantized` adds lossyless's rounding
#   eps            replaces the epsilon of every layer norm
#   antialias      whether position embeddings are antialiased when resampled to another image size
version: 1
architectures:
  rn18: {timm: resnet18, options: {zero_init_last: false}}
  rn50: {timm: resnet50, options: {zero_init_last: false}}
  rn101: {timm: resnet101, options: {zero_init_last: false}}
  wide_rn50_2: {timm: wide_resnet50_2, options: {zero_init_last: false}}
  rn50w2: {builder: resnet50, options: {width: 2}}
  rn50w4: {builder: resnet50, options: {width: 4}}
  rn50w5: {builder: resnet50, options: {width: 5}}
  rn50_same: {builder: resnet50, options: {same_padding: true}}
  rn50_sobel: {builder: resnet50, options: {sobel: true}}
  rn50_d512: {builder: resnet50, options: {resizer: 512}}
  rn50_d1024: {builder: resnet50, options: {resizer: 1024}}
  rn50_d4096: {builder: resnet50, options: {resizer: 4096}}
  rn50_d8192: {builder: resnet50, options: {resizer: 8192}}
  convnext_small_vicregl:
    builder: convnext
    options: {depths: [3, 3, 27, 3], dims: [96, 192, 384, 768], num_classes: 0, ls_init_value: null, head_norm_first: true}
  convnext_base_vicregl:
    builder: convnext
    options: {depths: [3, 3, 27, 3], dims: [128, 256, 512, 1024], num_classes: 0, ls_init_value: null, head_norm_first: true}
  convnext_xlarge_vicregl:
    builder: convnext
    options: {depths: [3, 3, 27, 3], dims: [256, 512, 1024, 2048], num_classes: 0, ls_init_value: null, head_norm_first: true}
  vit-s16: {timm: vit_small_patch16_224}
  vit-s16-12heads: {timm: vit_small_patch16_224, options: {num_heads: 12}}
  vit-s8: {timm: vit_small_patch8_224}
  vit-b32: {timm: vit_base_patch32_224}
  vit-b16: {timm: vit_base_patch16_224}
  vit-b8: {timm: vit_base_patch8_224}
  vit-b4: {timm: vit_base_patch16_224, options: {patch_size: 4}}
  vit-l16: {timm: vit_large_patch16_224}
  vit-l7: {timm: vit_large_patch16_224, options: {patch_size: 7}}
  vit-h14: {timm: vit_huge_patch14_224}
  beit-b16:
    timm: beit_base_patch16_224
    options: {global_pool: token, use_rel_pos_bias: false, use_shared_rel_pos_bias: true}
  beit-l16:
    timm: beit_large_patch16_224
    options: {global_pool: token, use_rel_pos_bias: false, use_shared_rel_pos_bias: true}
  clip-vit-b32-quickgelu: {timm: vit_base_patch32_clip_quickgelu_224, projection: 512}
  clip-vit-b16-quickgelu: {timm: vit_base_patch16_clip_quickgelu_224, projection: 512}
  clip-vit-l14-quickgelu: {timm: vit_large_patch14_clip_quickgelu_224, projection: 768}
  clip-vit-l14-336-quickgelu: {timm: vit_large_patch14_clip_quickgelu_336, projection: 768}
  clip-vit-b32: {timm: vit_base_patch32_clip_224, projection: 512}
  clip-vit-l14: {timm: vit_large_patch14_clip_224, projection: 768}
  clip-vit-h14: {timm: vit_huge_patch14_clip_224, projection: 1024}
  clip-vit-g14: {timm: vit_giant_patch14_clip_224, projection: 1024}
  clip-rn50: {timm: resnet50_clip}
  clip-rn101: {timm: resnet101_clip}
  clip-rn50x4: {timm: resnet50x4_clip}
  clip-rn50x16: {timm: resnet50x16_clip}
  clip-rn50x64: {timm: resnet50x64_clip}
  lossyless-vit-b32: {timm: vit_base_patch32_clip_quickgelu_224, projection: 512, quantized: true}
  vit-b16-hf: {timm: vit_base_patch16_224, eps: 1.0e-12}
  # SigLIP was trained with the tanh form of GELU, and timm builds these with the exact one.
  siglip-vit-b16: {timm: vit_base_patch16_siglip_224, options: {act_layer: gelu_tanh}, antialias: true}
  siglip-vit-b32-256: {timm: vit_base_patch32_siglip_256, options: {act_layer: gelu_tanh}, antialias: true}
  siglip-vit-l16-256: {timm: vit_large_patch16_siglip_256, options: {act_layer: gelu_tanh}, antialias: true}
  siglip-so400m14: {timm: vit_so400m_patch14_siglip_224, options: {act_layer: gelu_tanh}, antialias: true}
  dinov2-vit-s14: {timm: vit_small_patch14_dinov2}
  dinov2-vit-b14: {timm: vit_base_patch14_dinov2}
  dinov2-vit-l14: {timm: vit_large_patch14_dinov2}
  dinov2-vit-g14: {timm: vit_giant_patch14_dinov2}
