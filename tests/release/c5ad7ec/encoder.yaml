version: 1
shared:
  family: simsiam
  homepage: https://github.com/facebookresearch/simsiam
  license: CC-BY-NC-4.0
  architecture: rn50
  readout: avgpool
  dim: 2048
  n_parameters: 23508032
  preprocess: {resize: 256, crop: 224, interpolation: bilinear}
  augmentation: simsiam
  prefixes: [state_dict.module.encoder.]
  evidence: oracle
encoders:
  simsiam_rn50_bs512_ep100:
    weights:
      - url: https://dl.fbaipublicfiles.com/simsiam/models/100ep/pretrain/checkpoint_0099.pth.tar
  simsiam_rn50_bs256_ep100:
    weights:
      - url: https://dl.fbaipublicfiles.com/simsiam/models/100ep-256bs/pretrain/checkpoint_0099.pth.tar
