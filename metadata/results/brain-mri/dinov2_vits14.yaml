schema: 2
encoder: dinov2_vits14
dataset: brain-mri
approx: null
usability:
  value: 12.3759
  low: 7.05615
  high: 18.6714
probe_gen:
  value: 7.47729
  low: 1.18179
  high: 12.797
enc_gen:
  value: 17.4802
  low: 7.61832
  high: 26.5054
risk:
  value: 37.3333
  low: 30.9296
  high: 44.2142
floor:
  value: 12.3759
  low: 7.05615
  high: 18.6714
baseline: 81.3333
knn: 49.0
advice: 'The test images are shifted: they differ from the training images, which costs 17.5 points (8 to 27). Label
  images like the test images and train on them too; more of the present kind will not close that gap.'
few_shot:
  train-nperclass-30_test:
    error: 48.1333
    spread: 1.77326
    n_labels: 120
    n_draws: 5
    penalty: 0.0263523
  train-balsbst-ntrain0.01_test:
    error: 65.2
    spread: 7.49296
    n_labels: 5
    n_draws: 5
    penalty: 0.1
  train-nperclass-5_test:
    error: 55.4667
    spread: 3.13227
    n_labels: 20
    n_draws: 5
    penalty: 0.08
  train-nperclass-3_test:
    error: 53.8667
    spread: 2.62043
    n_labels: 12
    n_draws: 5
    penalty: 0.237171
statistics:
  train_nc1: 3.99754
  train_intra_var: 625.92
  train_inter_var: 59.3548
  train_alignment: 0.56051
  train_vars: 10.5454
  train_nc1norm: 0.391991
  train_rank: 104.0
  train_rank_Z: 212.0
  train_uniformity: -1.12095
  train_rankme: 171.979
  train_alpha_req: 1.16285
  test_nc1: 3.64967
  test_intra_var: 669.774
  test_inter_var: 88.9814
  test_alignment: 0.594208
  test_vars: 7.52713
  test_nc1norm: 0.398211
  test_rank: 84.0
  test_rank_Z: 167.0
  test_uniformity: -1.24032
  test_rankme: 114.578
  test_alpha_req: 1.33048
selection:
  evidence: -0.137815
  logme: -0.132268
  tse: 1.69276
  tse_e: 0.274202
  tse_ema: 1.39562
notes: []
provenance:
  riskzoo_version: 0.3.0
  settings: 76b2ba79ea45a39745dfbbff006484a5
  data_fingerprint: 7d4d084610e2edd2ddc91ffee707e1b6
  weights_digest: aac5d081f69de38ad7dfc612058ba3dd533b5b957a8b38e067125f46c50204f8
  readout: cls
  image_size: 224
  precision: fp32
  seed: 0
  penalties:
    test: 0.008
  converged: true
  n_train: 591
  n_test: 300
  n_classes: 4
  n_fit: 591
  z_dim: 384
  estimator: curve
  metric: error
  backend: openvino
  reading: {}
