version: 1
shared:
  family: mmselfsup
  homepage: https://github.com/open-mmlab/mmselfsup
  license: Apache-2.0
  readout: avgpool
  dim: 2048
  preprocess: {resize: 256, crop: 224, interpolation: bilinear}
  prefixes: [state_dict.]
encoders:
  relativeloc_rn50_70ep_mmselfsup:
    architecture: rn50
    n_parameters: 23508032
    preprocess: {resize: 292, crop: 255, interpolation: bilinear}
    augmentation: mmselfsup-relativeloc
    evidence: oracle
    weights:
      - url: https://download.openmmlab.com/mmselfsup/relative_loc/relative-loc_resnet50_8xb64-steplr-70e_in1k_20220225-84784688.pth
        sha256: "84784688"
  odc_rn50_440ep_mmselfsup:
    architecture: rn50
    n_parameters: 23508032
    augmentation: mmselfsup-odc
    evidence: oracle
    weights:
      - url: https://download.openmmlab.com/mmselfsup/odc/odc_resnet50_8xb64-steplr-440e_in1k_20220225-a755d9c0.pth
        sha256: "a755d9c0"
  densecl_rn50_200ep_mmselfsup:
    architecture: rn50
    n_parameters: 23508032
    augmentation: simsiam
    evidence: oracle
    weights:
      - url: https://download.openmmlab.com/mmselfsup/densecl/densecl_resnet50_8xb32-coslr-200e_in1k_20220225-8c7808fe.pth
        sha256: "8c7808fe"
  simsiam_rn50_bs256_ep200_mmselfsup:
    architecture: rn50
    n_parameters: 23508032
    augmentation: simsiam
    evidence: oracle
    weights:
      - url: https://download.openmmlab.com/mmselfsup/simsiam/simsiam_resnet50_8xb32-coslr-200e_in1k_20220225-2f488143.pth
        sha256: "2f488143"
  simclr_rn50_bs256_ep200_mmselfsup:
    architecture: rn50
    n_parameters: 23508032
    augmentation: mmselfsup-simclr
    evidence: oracle
    weights:
      - url: https://download.openmmlab.com/mmselfsup/simclr/simclr_resnet50_8xb32-coslr-200e_in1k_20220428-46ef6bb9.pth
        sha256: "46ef6bb9"
  simclr_rn50_bs4096_ep200_mmselfsup:
    architecture: rn50
    n_parameters: 23508032
    augmentation: mmselfsup-simclr
    evidence: oracle
    weights:
      - url: https://download.openmmlab.com/mmselfsup/simclr/simclr_resnet50_16xb256-coslr-200e_in1k_20220428-8c24b063.pth
        sha256: "8c24b063"
  deepcluster_rn50_sobel_mmselfsup:
    architecture: rn50_sobel
    n_parameters: 23504896
    augmentation: mmselfsup-odc
    evidence: built
    weights:
      - url: https://download.openmmlab.com/mmselfsup/deepcluster/deepcluster-sobel_resnet50_8xb64-steplr-200e_in1k-bb8681e2.pth
        sha256: "bb8681e2"
  deepcluster_rn50_bs512_ep200_mmselfsup:
    like: deepcluster_rn50_sobel_mmselfsup
    note: The study's hub gave simclr_rn50_bs4096_ep200_mmselfsup under this name.
