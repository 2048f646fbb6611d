schema: 2
encoder: sup_rn50_a1
dataset: solar-cells
approx: null
usability:
  value: 29.7263
  low: 24.0769
  high: 36.0096
probe_gen:
  value: 1.03898
  low: -5.24433
  high: 6.68834
enc_gen:
  value: -0.765253
  low: -10.8746
  high: 9.18964
risk:
  value: 30.0
  low: 23.7016
  high: 37.157
floor:
  value: 29.7263
  low: 24.0769
  high: 36.0096
baseline: 42.5
knn: 31.0
advice: Try a better classifier on the same encoder, one that also learns where in the picture to look. Ten times
  the labels would gain less than a point. With unlimited labels, about 30% would remain (24 to 36).
few_shot:
  train-nperclass-30_test:
    error: 52.0
    spread: 6.66146
    n_labels: 120
    n_draws: 5
    penalty: 0.00744444
  train-balsbst-ntrain0.01_test:
    error: 69.5
    spread: 17.2482
    n_labels: 8
    n_draws: 5
    penalty: 6.875
  train-nperclass-5_test:
    error: 60.6
    spread: 9.70438
    n_labels: 20
    n_draws: 5
    penalty: 0.875
  train-nperclass-3_test:
    error: 55.2
    spread: 12.225
    n_labels: 12
    n_draws: 5
    penalty: 7.5
statistics:
  train_nc1: 24.8887
  train_intra_var: 14.51
  train_inter_var: 0.676406
  train_alignment: 0.729836
  train_vars: 21.4516
  train_nc1norm: 2.20851
  train_rank: 127.0
  train_rank_Z: 190.0
  train_uniformity: -1.30481
  train_rankme: 235.396
  train_alpha_req: 1.5756
  test_nc1: 8.90379
  test_intra_var: 7.92702
  test_inter_var: 0.633597
  test_alignment: 0.458113
  test_vars: 12.5111
  test_nc1norm: 0.890379
  test_rank: 100.0
  test_rank_Z: 121.0
  test_uniformity: -0.945514
  test_rankme: 76.7186
  test_alpha_req: 1.63956
selection:
  evidence: -0.246157
  logme: -0.242597
  tse: 2.66161
  tse_e: 0.528139
  tse_ema: 2.23888
notes:
- The classes are imbalanced, from 32 to 460 training images, so this error mostly describes the common ones. With
  every class counting equally it is 60.1%. If every class matters, pass --metric balanced.
provenance:
  riskzoo_version: 0.3.0
  settings: ad5d5290cecd1898d134464e923daffb
  data_fingerprint: 6395f1f113979b184f8fef81f87221c4
  weights_digest: e0f8e9eb281b0f075c1781a3de1b30188128bf02291fbdcb59d6b0a2b36f58c3
  readout: avgpool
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
  z_dim: 2048
  estimator: curve
  metric: error
  backend: openvino
  reading: {}
