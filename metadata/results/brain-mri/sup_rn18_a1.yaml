schema: 2
encoder: sup_rn18_a1
dataset: brain-mri
approx: null
usability:
  value: 15.2332
  low: 9.86355
  high: 21.3173
probe_gen:
  value: 8.10675
  low: 2.02266
  high: 13.4764
enc_gen:
  value: 30.9934
  low: 18.43
  high: 42.584
risk:
  value: 54.3333
  low: 43.9758
  high: 64.3293
floor:
  value: 15.2332
  low: 9.86355
  high: 21.3173
baseline: 81.3333
knn: 55.3333
advice: 'The test images are shifted: they differ from the training images, which costs 31.0 points (18 to 43).
  Label images like the test images and train on them too; more of the present kind will not close that gap.'
few_shot:
  train-nperclass-30_test:
    error: 60.2
    spread: 3.76091
    n_labels: 120
    n_draws: 5
    penalty: 0.2543
  train-balsbst-ntrain0.01_test:
    error: 67.6667
    spread: 9.33036
    n_labels: 5
    n_draws: 5
    penalty: 0.1
  train-nperclass-5_test:
    error: 62.6
    spread: 4.55461
    n_labels: 20
    n_draws: 5
    penalty: 8.0e-05
  train-nperclass-3_test:
    error: 63.2667
    spread: 4.62721
    n_labels: 12
    n_draws: 5
    penalty: 0.237171
statistics:
  train_nc1: 3.7138
  train_intra_var: 14.5027
  train_inter_var: 1.33833
  train_alignment: 0.449256
  train_vars: 10.8364
  train_nc1norm: 0.306309
  train_rank: 147.0
  train_rank_Z: 221.0
  train_uniformity: -0.905325
  train_rankme: 208.083
  train_alpha_req: 1.17161
  test_nc1: 4.07202
  test_intra_var: 15.756
  test_inter_var: 1.73778
  test_alignment: 0.476494
  test_vars: 9.06678
  test_nc1norm: 0.365678
  test_rank: 124.0
  test_rank_Z: 174.0
  test_uniformity: -1.02282
  test_rankme: 118.738
  test_alpha_req: 1.26777
selection:
  evidence: -0.176114
  logme: -0.1665
  tse: 1.70865
  tse_e: 0.260098
  tse_ema: 1.4029
notes: []
provenance:
  riskzoo_version: 0.3.0
  settings: d959435ad32573d85683dfecc0e32458
  data_fingerprint: 7d4d084610e2edd2ddc91ffee707e1b6
  weights_digest: aacef376d649e527a9f81c434f02dd4f69b3cc6bc79fd152e73be1e75dd6f883
  readout: avgpool
  image_size: 224
  precision: fp32
  seed: 0
  penalties:
    test: 0.08
  converged: true
  n_train: 591
  n_test: 300
  n_classes: 4
  n_fit: 591
  z_dim: 512
  estimator: curve
  metric: error
  backend: openvino
  reading: {}
