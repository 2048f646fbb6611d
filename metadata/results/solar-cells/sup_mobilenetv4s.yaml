schema: 2
encoder: sup_mobilenetv4s
dataset: solar-cells
approx: null
usability:
  value: 28.4347
  low: 22.456
  high: 35.1035
probe_gen:
  value: 2.43331
  low: -4.23548
  high: 8.41196
enc_gen:
  value: -1.36797
  low: -11.8109
  high: 8.82632
risk:
  value: 29.5
  low: 23.2319
  high: 36.6519
floor:
  value: 28.4347
  low: 22.456
  high: 35.1035
baseline: 42.5
knn: 28.0
advice: Try a better classifier on the same encoder, one that also learns where in the picture to look. Ten times
  the labels would take the error from 29.5% to about 28.4%. With unlimited labels, about 28% would remain (22 to
  35).
few_shot:
  train-nperclass-30_test:
    error: 56.2
    spread: 8.18993
    n_labels: 120
    n_draws: 5
    penalty: 0.755556
  train-balsbst-ntrain0.01_test:
    error: 72.2
    spread: 10.7156
    n_labels: 8
    n_draws: 5
    penalty: 6.875
  train-nperclass-5_test:
    error: 63.0
    spread: 3.31662
    n_labels: 20
    n_draws: 5
    penalty: 8.5
  train-nperclass-3_test:
    error: 65.2
    spread: 3.09435
    n_labels: 12
    n_draws: 5
    penalty: 7.5
statistics:
  train_nc1: 21.415
  train_intra_var: 136.258
  train_inter_var: 9.85211
  train_alignment: 0.653475
  train_vars: 13.8304
  train_nc1norm: 2.1415
  train_rank: 100.0
  train_rank_Z: 209.0
  train_uniformity: -1.29994
  train_rankme: 260.74
  train_alpha_req: 1.44286
  test_nc1: 6.50819
  test_intra_var: 107.555
  test_inter_var: 11.4826
  test_alignment: 0.575711
  test_vars: 9.36671
  test_nc1norm: 0.682244
  test_rank: 91.0
  test_rank_Z: 154.0
  test_uniformity: -1.2012
  test_rankme: 91.8065
  test_alpha_req: 1.49863
selection:
  evidence: -0.225876
  logme: -0.236001
  tse: 2.75008
  tse_e: 0.592361
  tse_ema: 2.32952
notes:
- The classes are imbalanced, from 32 to 460 training images, so this error mostly describes the common ones. With
  every class counting equally it is 60.6%. If every class matters, pass --metric balanced.
provenance:
  riskzoo_version: 0.3.0
  settings: 638b377eb54e9749cf4caa4525a4b39a
  data_fingerprint: 6395f1f113979b184f8fef81f87221c4
  weights_digest: 8a656d5606878a50ddaf8192ba9126e349810b52c6e82205207340693388f14d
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
