version: 1
shared:
  family: openclip
  homepage: https://github.com/mlfoundations/open_clip
  license: MIT
  preprocess:
    resize: 224
    crop: 224
    interpolation: bicubic
    mean: [0.48145466, 0.4578275, 0.40821073]
    std: [0.26862954, 0.26130258, 0.27577711]
  augmentation: clip
  evidence: oracle
encoders:
  openclip_vitB32:
    architecture: clip-vit-b32
    readout: cls
    dim: 768
    n_parameters: 87456000
    weights:
      - repo: laion/CLIP-ViT-B-32-laion2B-s34B-b79K
        file: open_clip_model.safetensors
      - repo: laion/CLIP-ViT-B-32-laion2B-s34B-b79K
        file: open_clip_pytorch_model.bin
  openclip_vitL14:
    architecture: clip-vit-l14
    readout: cls
    dim: 1024
    n_parameters: 303179776
    preprocess: {resize: 224, crop: 224, interpolation: bicubic, mean: [0.5, 0.5, 0.5], std: [0.5, 0.5, 0.5]}
    weights:
      - repo: laion/CLIP-ViT-L-14-laion2B-s32B-b82K
        file: open_clip_model.safetensors
      - repo: laion/CLIP-ViT-L-14-laion2B-s32B-b82K
        file: open_clip_pytorch_model.bin
  openclip_vitH14:
    architecture: clip-vit-h14
    readout: cls
    dim: 1280
    n_parameters: 630766080
    weights:
      - repo: laion/CLIP-ViT-H-14-laion2B-s32B-b79K
        file: open_clip_model.safetensors
      - repo: laion/CLIP-ViT-H-14-laion2B-s32B-b79K
        file: open_clip_pytorch_model.bin
  openclip_vitH14_extractPred:
    like: openclip_vitH14
    readout: proj
    dim: 1024
    n_parameters: 632076800
  openclip_vitH14_extractS:
    like: openclip_vitH14
    readout: 4xcls
    dim: 5120
  openclip_vitH14_extractB:
    like: openclip_vitH14
    readout: cls+avg-concat
    dim: 2560
  openclip_vitG14:
    architecture: clip-vit-g14
    readout: cls
    dim: 1408
    n_parameters: 1011203840
    weights:
      - repo: laion/CLIP-ViT-g-14-laion2B-s12B-b42K
        file: open_clip_model.safetensors
      - repo: laion/CLIP-ViT-g-14-laion2B-s12B-b42K
        file: open_clip_pytorch_model.bin
  openclip_vitG14_extractPred:
    like: openclip_vitG14
    readout: proj
    dim: 1024
    n_parameters: 1012645632
  openclip_vitG14_extractS:
    like: openclip_vitG14
    readout: 4xcls
    dim: 5632
  openclip_vitG14_extractB:
    like: openclip_vitG14
    readout: cls+avg-concat
    dim: 2816
  datacomp_vitB32:
    architecture: clip-vit-b32
    readout: cls
    dim: 768
    n_parameters: 87456000
    evidence: built
    weights:
      - repo: laion/CLIP-ViT-B-32-DataComp.XL-s13B-b90K
        file: open_clip_pytorch_model.bin
