schema: 2
encoder: init_rn18
dataset: solar-cells
approx: null
usability:
  value: 30.7415
  low: 27.1012
  high: 34.5274
probe_gen:
  value: 4.4169
  low: 0.631056
  high: 8.05725
enc_gen:
  value: -3.15845
  low: -10.7904
  high: 4.91889
risk:
  value: 32.0
  low: 25.8273
  high: 38.8748
floor:
  value: 30.7415
  low: 27.1012
  high: 34.5274
baseline: 42.5
knn: 36.5
advice: Try a better classifier on the same encoder, one that also learns where in the picture to look. Ten times
  the labels would take the error from 32.0% to about 30.7%. With unlimited labels, about 31% would remain (27 to
  35).
few_shot:
  train-nperclass-30_test:
    error: 59.2
    spread: 2.58844
    n_labels: 120
    n_draws: 5
    penalty: 0.238928
  train-balsbst-ntrain0.01_test:
    error: 75.8
    spread: 6.14003
    n_labels: 8
    n_draws: 5
    penalty: 6.875
  train-nperclass-5_test:
    error: 67.8
    spread: 6.68581
    n_labels: 20
    n_draws: 5
    penalty: 8.625
  train-nperclass-3_test:
    error: 65.3
    spread: 6.38944
    n_labels: 12
    n_draws: 5
    penalty: 0.245955
statistics:
  train_nc1: 22.6297
  train_intra_var: 108.065
  train_inter_var: 10.6221
  train_alignment: 0.00878337
  train_vars: 10.1736
  train_nc1norm: 9.23852
  train_rank: 6.0
  train_rank_Z: 6.0
  train_uniformity: -0.0210167
  train_rankme: 6.8249
  train_alpha_req: 1.66405
  test_nc1: 10.7368
  test_intra_var: 122.083
  test_inter_var: 8.57228
  test_alignment: 0.0119936
  test_vars: 14.2415
  test_nc1norm: 4.38328
  test_rank: 6.0
  test_rank_Z: 7.0
  test_uniformity: -0.0249542
  test_rankme: 5.14121
  test_alpha_req: 1.77342
selection:
  evidence: -0.262619
  logme: -0.297791
  tse: 4.36977
  tse_e: 1.06918
  tse_ema: 3.74833
notes:
- The classes are imbalanced, from 32 to 460 training images, so this error mostly describes the common ones. With
  every class counting equally it is 62.1%. If every class matters, pass --metric balanced.
provenance:
  riskzoo_version: 0.3.0
  settings: e21706ca13047890b995a8be50edb13a
  data_fingerprint: 6395f1f113979b184f8fef81f87221c4
  weights_digest: 2371cc9dd2332b8e2d2dd2abf20571f1bd05efbcc11501202e3b1e6c31e7f377
  readout: avgpool
  image_size: 224
  precision: fp32
  seed: 0
  penalties:
    test: 0.252982
  converged: true
  n_train: 800
  n_test: 200
  n_classes: 4
  n_fit: 800
  z_dim: 512
  estimator: curve
  metric: error
  backend: openvino
  reading: {}
