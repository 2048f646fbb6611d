version: 1
shared:
  family: pycontrast
  homepage: https://github.com/HobbitLong/PyContrast
  license: BSD-2-Clause
  architecture: rn50
  readout: avgpool
  dim: 2048
  n_parameters: 23508032
  preprocess: {resize: 256, crop: 224, interpolation: bilinear}
  augmentation: pycontrast
  prefixes: [model.module.encoder.]
  evidence: oracle
encoders:
  infomin_rn50_200ep:
    weights:
      - url: https://www.dropbox.com/sh/87d24jqsl6ra7t2/AACgeWc3nQ4P4zUh48KWqhxBa/InfoMin_200.pth?dl=1
  infomin_rn50_800ep:
    weights:
      - url: https://www.dropbox.com/sh/87d24jqsl6ra7t2/AAAzMTynP3Qc8mIE4XWkgILUa/InfoMin_800.pth?dl=1
