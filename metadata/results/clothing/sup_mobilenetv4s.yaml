schema: 2
encoder: sup_mobilenetv4s
dataset: clothing
approx: null
usability:
  value: 8.83999
  low: 5.62024
  high: 12.3595
probe_gen:
  value: 6.9928
  low: 3.47325
  high: 10.2125
enc_gen:
  value: -1.16612
  low: -6.29733
  high: 4.28325
risk:
  value: 14.6667
  low: 11.0871
  high: 19.153
floor:
  value: 8.83999
  low: 5.62024
  high: 12.3595
baseline: 86.0
knn: 20.6667
advice: Label more images. That is the surest gain. Ten times the labels would take the error from 14.7% to about
  10.2%. With unlimited labels, about 9% would remain (6 to 12).
few_shot:
  train-nperclass-5_test:
    error: 32.8667
    spread: 6.01664
    n_labels: 50
    n_draws: 5
    penalty: 2.52982
  train-nperclass-3_test:
    error: 36.6667
    spread: 6.60387
    n_labels: 30
    n_draws: 5
    penalty: 0.666667
statistics:
  train_nc1: 7.13405
  train_intra_var: 217.111
  train_inter_var: 41.635
  train_alignment: 1.13004
  train_vars: 5.21463
  train_nc1norm: 0.381331
  train_rank: 350.0
  train_rank_Z: 626.0
  train_uniformity: -2.4896
  train_rankme: 475.604
  train_alpha_req: 0.854786
  test_nc1: 4.21807
  test_intra_var: 188.295
  test_inter_var: 56.9954
  test_alignment: 0.998124
  test_vars: 3.30369
  test_nc1norm: 0.275157
  test_rank: 235.0
  test_rank_Z: 300.0
  test_uniformity: -2.49431
  test_rankme: 225.907
  test_alpha_req: 0.795206
selection:
  evidence: 0.290203
  logme: 0.27502
  tse: 2.41286
  tse_e: 0.286714
  tse_ema: 1.9452
notes: []
provenance:
  riskzoo_version: 0.3.0
  settings: 638b377eb54e9749cf4caa4525a4b39a
  data_fingerprint: aec2b7db16a6749d16642d26ad6e253f
  weights_digest: 8a656d5606878a50ddaf8192ba9126e349810b52c6e82205207340693388f14d
  readout: pooled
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
  z_dim: 1280
  estimator: curve
  metric: error
  backend: openvino
  reading: {}
