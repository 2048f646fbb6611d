schema: 2
encoder: init_rn18
dataset: clothing
approx: null
usability:
  value: 44.8738
  low: 39.8022
  high: 49.8754
probe_gen:
  value: 12.5182
  low: 7.51662
  high: 17.5898
enc_gen:
  value: 8.27467
  low: 1.09543
  high: 15.2317
risk:
  value: 65.6667
  low: 60.0922
  high: 70.8403
floor:
  value: 44.8738
  low: 39.8022
  high: 49.8754
baseline: 86.0
knn: 72.3333
advice: Try a better classifier on the same encoder, one that also learns where in the picture to look. Ten times
  the labels would take the error from 65.7% to about 57.6%. With unlimited labels, about 45% would remain (40 to
  50).
few_shot:
  train-nperclass-5_test:
    error: 84.6667
    spread: 2.50555
    n_labels: 50
    n_draws: 5
    penalty: 0.08
  train-nperclass-3_test:
    error: 84.6667
    spread: 3.32499
    n_labels: 30
    n_draws: 5
    penalty: 0.0666667
statistics:
  train_nc1: 210.603
  train_intra_var: 120.048
  train_inter_var: 2.86259
  train_alignment: 0.0198976
  train_vars: 41.9369
  train_nc1norm: 66.5985
  train_rank: 10.0
  train_rank_Z: 11.0
  train_uniformity: -0.0431532
  train_rankme: 20.8782
  train_alpha_req: 1.49192
  test_nc1: 48.2413
  test_intra_var: 135.33
  test_inter_var: 7.21888
  test_alignment: 0.015942
  test_vars: 18.7467
  test_nc1norm: 14.5453
  test_rank: 11.0
  test_rank_Z: 10.0
  test_uniformity: -0.0340806
  test_rankme: 13.6893
  test_alpha_req: 1.55069
selection:
  evidence: -0.0887678
  logme: -0.0980995
  tse: 7.60497
  tse_e: 1.71331
  tse_ema: 6.47226
notes:
- The classes are imbalanced, from 26 to 181 training images, so this error mostly describes the common ones. With
  every class counting equally it is 74.4%. If every class matters, pass --metric balanced.
provenance:
  riskzoo_version: 0.3.0
  settings: e21706ca13047890b995a8be50edb13a
  data_fingerprint: aec2b7db16a6749d16642d26ad6e253f
  weights_digest: 2371cc9dd2332b8e2d2dd2abf20571f1bd05efbcc11501202e3b1e6c31e7f377
  readout: avgpool
  image_size: 224
  precision: fp32
  seed: 0
  penalties:
    test: 0.08
  converged: true
  n_train: 700
  n_test: 300
  n_classes: 10
  n_fit: 700
  z_dim: 512
  estimator: curve
  metric: error
  backend: openvino
  reading: {}
