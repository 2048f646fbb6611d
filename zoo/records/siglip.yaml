version: 1
shared:
  family: siglip
  license: Apache-2.0
  readout: attnpool
  preprocess:
    resize: 224
    crop: 224
    squash: true
    interpolation: bicubic
    mean: [0.5, 0.5, 0.5]
    std: [0.5, 0.5, 0.5]
  evidence: built
encoders:
  siglip_vitB16:
    homepage: https://huggingface.co/google/siglip-base-patch16-224
    architecture: siglip-vit-b16
    dim: 768
    n_parameters: 92884224
    evidence: real
    weights:
      - repo: google/siglip-base-patch16-224
        revision: 7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed
        sha256: 2c63cb7d1f2e95ba501893cbb8faeb4ea9a3af295498d35097126228659c2af8
      - repo: timm/vit_base_patch16_siglip_224.webli
  siglip_so400m14:
    homepage: https://huggingface.co/timm/vit_so400m_patch14_siglip_224.webli
    architecture: siglip-so400m14
    dim: 1152
    n_parameters: 427680704
    weights:
      - repo: timm/vit_so400m_patch14_siglip_224.webli
  siglip2_vitB16:
    homepage: https://huggingface.co/timm/vit_base_patch16_siglip_224.v2_webli
    architecture: siglip-vit-b16
    dim: 768
    n_parameters: 92884224
    preprocess:
      resize: 224
      crop: 224
      squash: true
      interpolation: bilinear
      mean: [0.5, 0.5, 0.5]
      std: [0.5, 0.5, 0.5]
    evidence: real
    weights:
      - repo: google/siglip2-base-patch16-224
        revision: 75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2
        sha256: 612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b
      - repo: timm/vit_base_patch16_siglip_224.v2_webli
  siglip2_vitL16_px256:
    homepage: https://huggingface.co/timm/vit_large_patch16_siglip_256.v2_webli
    architecture: siglip-vit-l16-256
    dim: 1024
    n_parameters: 315956224
    preprocess:
      resize: 256
      crop: 256
      squash: true
      interpolation: bilinear
      mean: [0.5, 0.5, 0.5]
      std: [0.5, 0.5, 0.5]
    weights:
      - repo: timm/vit_large_patch16_siglip_256.v2_webli
  siglip2_so400m14:
    homepage: https://huggingface.co/timm/vit_so400m_patch14_siglip_224.v2_webli
    architecture: siglip-so400m14
    dim: 1152
    n_parameters: 427680704
    preprocess:
      resize: 224
      crop: 224
      squash: true
      interpolation: bilinear
      mean: [0.5, 0.5, 0.5]
      std: [0.5, 0.5, 0.5]
    weights:
      - repo: timm/vit_so400m_patch14_siglip_224.v2_webli
  siglip2_vitB32_px256:
    homepage: https://huggingface.co/timm/vit_base_patch32_siglip_256.v2_webli
    architecture: siglip-vit-b32-256
    dim: 768
    n_parameters: 94552320
    preprocess:
      resize: 256
      crop: 256
      squash: true
      interpolation: bilinear
      mean: [0.5, 0.5, 0.5]
      std: [0.5, 0.5, 0.5]
    weights:
      - repo: timm/vit_base_patch32_siglip_256.v2_webli
