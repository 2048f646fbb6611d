schema: 2
encoder: dinov2_vits14
dataset: tiles
approx: null
usability:
  value: 25.4408
  low: 18.4666
  high: 32.5445
probe_gen:
  value: 0.0
  low: -7.10374
  high: 6.97417
enc_gen:
  value: 0.772786
  low: -13.2138
  high: 17.0298
risk:
  value: 26.2136
  low: 15.5121
  high: 40.738
floor:
  value: 25.4408
  low: 18.4666
  high: 32.5445
baseline: 31.068
knn: 29.6117
advice: The classifier is no better than guessing, as far as these data can tell. The cause may be the encoder,
  wrong labels, or too few images.
few_shot:
  train-balsbst-ntrain0.01_test:
    error: 76.699
    spread: 19.7096
    n_labels: 7
    n_draws: 5
    penalty: 8.57143
  train-nperclass-5_test:
    error: 65.9223
    spread: 5.54971
    n_labels: 30
    n_draws: 5
    penalty: 0.8
  train-nperclass-3_test:
    error: 70.0971
    spread: 10.0756
    n_labels: 18
    n_draws: 5
    penalty: 2.10819
statistics:
  train_nc1: 9.93717
  train_intra_var: 588.233
  train_inter_var: 118.203
  train_alignment: 0.54792
  train_vars: 4.97646
  train_nc1norm: 1.26202
  train_rank: 62.0
  train_rank_Z: 128.0
  train_uniformity: -0.937226
  train_rankme: 118.177
  train_alpha_req: 1.59464
  test_nc1: 5.44018
  test_intra_var: 398.642
  test_inter_var: 258.47
  test_alignment: 0.376331
  test_vars: 1.54231
  test_nc1norm: 0.754417
  test_rank: 52.0
  test_rank_Z: 88.0
  test_uniformity: -0.924053
  test_rankme: 63.6485
  test_alpha_req: 2.11151
selection:
  evidence: 0.0179085
  logme: 0.343702
  tse: 1.95841
  tse_e: 0.348652
  tse_ema: 1.63076
notes:
- The classes are imbalanced, from 18 to 566 training images, so this error mostly describes the common ones. With
  every class counting equally it is 72.8%. If every class matters, pass --metric balanced.
provenance:
  riskzoo_version: 0.3.0
  settings: 76b2ba79ea45a39745dfbbff006484a5
  data_fingerprint: b2bc909514be04932f9374b7c04d31a2
  weights_digest: aac5d081f69de38ad7dfc612058ba3dd533b5b957a8b38e067125f46c50204f8
  readout: cls
  image_size: 224
  precision: fp32
  seed: 0
  penalties:
    test: 0.8
  converged: true
  n_train: 794
  n_test: 206
  n_classes: 6
  n_fit: 794
  z_dim: 384
  estimator: curve
  metric: error
  backend: openvino
  reading: {}
