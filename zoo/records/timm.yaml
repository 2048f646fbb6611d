version: 1
shared:
  family: timm
  homepage: https://github.com/huggingface/pytorch-image-models
  license: Apache-2.0
  preprocess: {resize: 248, crop: 224, interpolation: bicubic, mean: [0.5, 0.5, 0.5], std: [0.5, 0.5, 0.5]}
encoders:
  sup_convnextS:
    architecture: convnext_small
    readout: avgpool
    dim: 768
    n_parameters: 49454688
    preprocess: {resize: 256, crop: 224, interpolation: bicubic}
    prefixes: [model.]
    evidence: oracle
    weights:
      - repo: timm/convnext_small.fb_in1k
      - url: https://dl.fbaipublicfiles.com/convnext/convnext_small_1k_224_ema.pth
  sup_convnextB:
    architecture: convnext_base
    readout: avgpool
    dim: 1024
    n_parameters: 87566464
    preprocess: {resize: 256, crop: 224, interpolation: bicubic}
    prefixes: [model.]
    evidence: oracle
    weights:
      - repo: timm/convnext_base.fb_in1k
      - url: https://dl.fbaipublicfiles.com/convnext/convnext_base_1k_224_ema.pth
  sup_vitB8:
    architecture: vit-b8
    readout: cls
    dim: 768
    n_parameters: 85807872
    evidence: oracle
    weights:
      - repo: timm/vit_base_patch8_224.augreg_in21k_ft_in1k
  sup_vitB8_dino:
    like: sup_vitB8
    readout: cls+avg
    dim: 1536
  sup_vitB16:
    architecture: vit-b16
    readout: cls
    dim: 768
    n_parameters: 85798656
    evidence: oracle
    weights:
      - repo: timm/vit_base_patch16_224.augreg_in21k_ft_in1k
  sup_vitB16_dino:
    like: sup_vitB16
    readout: cls+avg
    dim: 1536
  sup_vitB16_dino_extractS:
    like: sup_vitB16
    readout: 4xcls
    dim: 3072
  sup_vitB32:
    architecture: vit-b32
    readout: cls
    dim: 768
    n_parameters: 87455232
    evidence: oracle
    weights:
      - repo: timm/vit_base_patch32_224.augreg_in21k_ft_in1k
  sup_vitL16:
    architecture: vit-l16
    readout: cls
    dim: 1024
    n_parameters: 303301632
    evidence: oracle
    weights:
      - repo: timm/vit_large_patch16_224.augreg_in21k_ft_in1k
  sup_vitS16:
    architecture: vit-s16
    readout: cls
    dim: 384
    n_parameters: 21665664
    evidence: oracle
    weights:
      - repo: timm/vit_small_patch16_224.augreg_in21k_ft_in1k
  sup_vitS16_dino:
    like: sup_vitS16
    readout: 4xcls
    dim: 1536
  sup_vitS16_dino_extractB:
    like: sup_vitS16
    readout: cls+avg
    dim: 768
  sup_rn18_a1:
    architecture: rn18
    readout: avgpool
    dim: 512
    n_parameters: 11176512
    preprocess: {resize: 235, crop: 224, interpolation: bicubic}
    evidence: real
    weights:
      - repo: timm/resnet18.a1_in1k
        revision: 491b427b45c94c7fb0e78b5474cc919aff584bbf
        sha256: 80c49dee3da4822c009c5a7fe591e9223c5a2cfcf95a4067ca4dfb5a7b89c612
  sup_rn50_a1:
    architecture: rn50
    readout: avgpool
    dim: 2048
    n_parameters: 23508032
    preprocess: {resize: 235, crop: 224, interpolation: bicubic}
    evidence: real
    weights:
      - repo: timm/resnet50.a1_in1k
        revision: 767268603ca0cb0bfe326fa87277f19c419566ef
        sha256: 773525d5821de224f8f30c33377b7a795d7863e08522698200d3217d3f2a41bb
  sup_mobilenetv3L:
    architecture: mobilenetv3_large_100
    readout: pooled
    dim: 1280
    n_parameters: 4202032
    preprocess: {resize: 256, crop: 224, interpolation: bicubic}
    evidence: real
    weights:
      - repo: timm/mobilenetv3_large_100.ra_in1k
        revision: 96f46a1c52932f27492dff66c72378eb99b443a7
        sha256: f425af34cc1cead2b5d6211f789a1f30b94835dc32f9c0fcc5a916e4fd2dde85
  sup_mobilenetv4S:
    architecture: mobilenetv4_conv_small
    readout: pooled
    dim: 1280
    n_parameters: 2493024
    preprocess: {resize: 256, crop: 224, interpolation: bicubic}
    evidence: real
    weights:
      - repo: timm/mobilenetv4_conv_small.e2400_r224_in1k
        revision: 331fb803779522b685cf942e15f914fb6741c1eb
        sha256: 7a7102ec18f62bbfb555b6fe829bbb5af749516b84174926c29ffdfdfc03aec4
