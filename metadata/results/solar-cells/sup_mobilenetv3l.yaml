schema: 2
encoder: sup_mobilenetv3l
dataset: solar-cells
approx: null
usability:
  value: 34.375
  low: 24.1051
  high: 46.3483
probe_gen:
  value: 0.0
  low: -11.9733
  high: 10.2699
enc_gen:
  value: -6.375
  low: -22.5783
  high: 7.91193
risk:
  value: 28.0
  low: 21.8859
  high: 35.0557
floor:
  value: 34.375
  low: 24.1051
  high: 46.3483
baseline: 42.5
knn: 29.5
advice: Try a better classifier on the same encoder, one that also learns where in the picture to look. Ten times
  the labels would gain less than a point.
few_shot:
  train-nperclass-30_test:
    error: 58.7
    spread: 5.52947
    n_labels: 120
    n_draws: 5
    penalty: 0.866667
  train-balsbst-ntrain0.01_test:
    error: 72.1
    spread: 7.59441
    n_labels: 8
    n_draws: 5
    penalty: 6.875
  train-nperclass-5_test:
    error: 63.3
    spread: 5.77278
    n_labels: 20
    n_draws: 5
    penalty: 0.8625
  train-nperclass-3_test:
    error: 68.7
    spread: 5.35724
    n_labels: 12
    n_draws: 5
    penalty: 6.66667
statistics:
  train_nc1: 16.7777
  train_intra_var: 79.9856
  train_inter_var: 4.3914
  train_alignment: 0.661779
  train_vars: 18.2142
  train_nc1norm: 2.34935
  train_rank: 51.0
  train_rank_Z: 163.0
  train_uniformity: -1.23806
  train_rankme: 197.949
  train_alpha_req: 1.61151
  test_nc1: 8.01128
  test_intra_var: 57.5658
  test_inter_var: 6.055
  test_alignment: 0.503037
  test_vars: 9.50716
  test_nc1norm: 1.07055
  test_rank: 56.0
  test_rank_Z: 115.0
  test_uniformity: -1.00627
  test_rankme: 75.6782
  test_alpha_req: 1.84084
selection:
  evidence: -0.221208
  logme: -0.242689
  tse: 2.94254
  tse_e: 0.66185
  tse_ema: 2.5015
notes:
- The classes are imbalanced, from 32 to 460 training images, so this error mostly describes the common ones. With
  every class counting equally it is 59.7%. If every class matters, pass --metric balanced.
provenance:
  riskzoo_version: 0.3.0
  settings: a6221ef178e25c3bfefbaf6f219415f3
  data_fingerprint: 6395f1f113979b184f8fef81f87221c4
  weights_digest: b64202966d9394ccfc285afcbe4a887ec14593d58c83b613e3234426bdc3048c
  readout: pooled
  image_size: 224
  precision: fp32
  seed: 0
  penalties:
    test: 0.8
  converged: true
  n_train: 800
  n_test: 200
  n_classes: 4
  n_fit: 800
  z_dim: 1280
  estimator: curve
  metric: error
  backend: openvino
  reading: {}
