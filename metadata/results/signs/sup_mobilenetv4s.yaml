schema: 2
encoder: sup_mobilenetv4s
dataset: signs
approx: null
usability:
  value: 3.33882
  low: 1.07676
  high: 5.96356
probe_gen:
  value: 4.81052
  low: 2.18578
  high: 7.07257
enc_gen:
  value: 0.717661
  low: -3.72867
  high: 6.39858
risk:
  value: 8.867
  low: 5.44265
  high: 14.124
floor:
  value: 3.33882
  low: 1.07676
  high: 5.96356
baseline: 90.1478
knn: 16.7488
advice: Label more images. Ten times the labels would take the error from 8.9% to about 5.8%. With unlimited labels,
  about 3% would remain (1 to 6).
few_shot:
  train-nperclass-30_test:
    error: 15.1724
    spread: 1.22659
    n_labels: 300
    n_draws: 5
    penalty: 0.08
  train-nperclass-5_test:
    error: 33.0049
    spread: 0.778886
    n_labels: 50
    n_draws: 5
    penalty: 0.08
  train-nperclass-3_test:
    error: 40.0985
    spread: 3.62998
    n_labels: 30
    n_draws: 5
    penalty: 0.666667
statistics:
  train_nc1: 11.7889
  train_intra_var: 79.7306
  train_inter_var: 28.6696
  train_alignment: 0.414396
  train_vars: 2.78101
  train_nc1norm: 0.80776
  train_rank: 213.0
  train_rank_Z: 288.0
  train_uniformity: -1.06544
  train_rankme: 343.027
  train_alpha_req: 1.12716
  test_nc1: 8.70447
  test_intra_var: 80.4393
  test_inter_var: 28.9114
  test_alignment: 0.416911
  test_vars: 2.78227
  test_nc1norm: 0.692491
  test_rank: 158.0
  test_rank_Z: 195.0
  test_uniformity: -1.07219
  test_rankme: 114.777
  test_alpha_req: 1.15056
selection:
  evidence: 0.235373
  logme: 0.289786
  tse: 2.58758
  tse_e: 0.321063
  tse_ema: 2.09203
notes: []
provenance:
  riskzoo_version: 0.3.0
  settings: 638b377eb54e9749cf4caa4525a4b39a
  data_fingerprint: 111b10815a0b03777312b95df7542873
  weights_digest: 8a656d5606878a50ddaf8192ba9126e349810b52c6e82205207340693388f14d
  readout: pooled
  image_size: 224
  precision: fp32
  seed: 0
  penalties:
    test: 0.00252982
  converged: true
  n_train: 797
  n_test: 203
  n_classes: 10
  n_fit: 797
  z_dim: 1280
  estimator: curve
  metric: error
  backend: openvino
  reading: {}
