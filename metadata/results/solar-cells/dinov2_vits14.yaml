schema: 2
encoder: dinov2_vits14
dataset: solar-cells
approx: null
usability:
  value: 27.7801
  low: 19.3852
  high: 37.981
probe_gen:
  value: 0.651141
  low: -9.54979
  high: 9.04605
enc_gen:
  value: -5.43122
  low: -19.3792
  high: 6.52677
risk:
  value: 23.0
  low: 17.6692
  high: 29.3654
floor:
  value: 27.7801
  low: 19.3852
  high: 37.981
baseline: 42.5
knn: 27.5
advice: Try a better classifier on the same encoder, one that also learns where in the picture to look. Ten times
  the labels would gain less than a point.
few_shot:
  train-nperclass-30_test:
    error: 45.9
    spread: 5.14053
    n_labels: 120
    n_draws: 5
    penalty: 0.274064
  train-balsbst-ntrain0.01_test:
    error: 70.3
    spread: 4.38178
    n_labels: 8
    n_draws: 5
    penalty: 6.875
  train-nperclass-5_test:
    error: 60.8
    spread: 6.31071
    n_labels: 20
    n_draws: 5
    penalty: 0.85
  train-nperclass-3_test:
    error: 62.2
    spread: 5.5857
    n_labels: 12
    n_draws: 5
    penalty: 0.666667
statistics:
  train_nc1: 16.0507
  train_intra_var: 650.671
  train_inter_var: 30.8338
  train_alignment: 0.633954
  train_vars: 21.1025
  train_nc1norm: 2.14487
  train_rank: 56.0
  train_rank_Z: 177.0
  train_uniformity: -1.23984
  train_rankme: 144.419
  train_alpha_req: 1.46757
  test_nc1: 5.10768
  test_intra_var: 523.734
  test_inter_var: 56.414
  test_alignment: 0.510177
  test_vars: 9.28375
  test_nc1norm: 0.63846
  test_rank: 64.0
  test_rank_Z: 127.0
  test_uniformity: -1.07287
  test_rankme: 82.456
  test_alpha_req: 1.62058
selection:
  evidence: -0.180448
  logme: -0.209901
  tse: 2.61271
  tse_e: 0.569141
  tse_ema: 2.2137
notes:
- The classes are imbalanced, from 32 to 460 training images, so this error mostly describes the common ones. With
  every class counting equally it is 52.0%. If every class matters, pass --metric balanced.
provenance:
  riskzoo_version: 0.3.0
  settings: 76b2ba79ea45a39745dfbbff006484a5
  data_fingerprint: 6395f1f113979b184f8fef81f87221c4
  weights_digest: aac5d081f69de38ad7dfc612058ba3dd533b5b957a8b38e067125f46c50204f8
  readout: cls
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
  z_dim: 384
  estimator: curve
  metric: error
  backend: openvino
  reading: {}
