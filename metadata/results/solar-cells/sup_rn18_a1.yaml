schema: 2
encoder: sup_rn18_a1
dataset: solar-cells
approx: null
usability:
  value: 33.375
  low: 25.8303
  high: 41.8791
probe_gen:
  value: 0.0
  low: -8.5041
  high: 7.54469
enc_gen:
  value: -2.875
  low: -15.3048
  high: 8.80304
risk:
  value: 30.5
  low: 24.1699
  high: 37.6645
floor:
  value: 33.375
  low: 25.8303
  high: 41.8791
baseline: 42.5
knn: 30.0
advice: Try a better classifier on the same encoder, one that also learns where in the picture to look. Ten times
  the labels would gain less than a point.
few_shot:
  train-nperclass-30_test:
    error: 56.1
    spread: 6.45562
    n_labels: 120
    n_draws: 5
    penalty: 0.866667
  train-balsbst-ntrain0.01_test:
    error: 73.6
    spread: 13.5157
    n_labels: 8
    n_draws: 5
    penalty: 6.875
  train-nperclass-5_test:
    error: 61.4
    spread: 11.4313
    n_labels: 20
    n_draws: 5
    penalty: 8.5
  train-nperclass-3_test:
    error: 65.7
    spread: 10.3839
    n_labels: 12
    n_draws: 5
    penalty: 0.833333
statistics:
  train_nc1: 21.7904
  train_intra_var: 12.6202
  train_inter_var: 0.478618
  train_alignment: 0.561033
  train_vars: 26.368
  train_nc1norm: 3.32301
  train_rank: 43.0
  train_rank_Z: 135.0
  train_uniformity: -1.02107
  train_rankme: 135.841
  train_alpha_req: 1.58398
  test_nc1: 11.327
  test_intra_var: 7.61756
  test_inter_var: 0.685161
  test_alignment: 0.377749
  test_vars: 11.1179
  test_nc1norm: 1.55588
  test_rank: 53.0
  test_rank_Z: 101.0
  test_uniformity: -0.774369
  test_rankme: 65.9466
  test_alpha_req: 1.64119
selection:
  evidence: -0.246509
  logme: -0.258425
  tse: 2.99688
  tse_e: 0.650883
  tse_ema: 2.54061
notes:
- The classes are imbalanced, from 32 to 460 training images, so this error mostly describes the common ones. With
  every class counting equally it is 61.5%. If every class matters, pass --metric balanced.
provenance:
  riskzoo_version: 0.3.0
  settings: d959435ad32573d85683dfecc0e32458
  data_fingerprint: 6395f1f113979b184f8fef81f87221c4
  weights_digest: aacef376d649e527a9f81c434f02dd4f69b3cc6bc79fd152e73be1e75dd6f883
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
