schema: 2
encoder: sup_mobilenetv4s
dataset: tiles
approx: null
usability:
  value: 26.8262
  low: 20.5106
  high: 34.2486
probe_gen:
  value: 0.0
  low: -7.42244
  high: 6.31562
enc_gen:
  value: 2.30002
  low: -12.4759
  high: 18.9968
risk:
  value: 29.1262
  low: 17.7238
  high: 43.9462
floor:
  value: 26.8262
  low: 20.5106
  high: 34.2486
baseline: 31.068
knn: 32.0388
advice: The classifier is no better than guessing, as far as these data can tell. The cause may be the encoder,
  wrong labels, or too few images.
few_shot:
  train-balsbst-ntrain0.01_test:
    error: 75.0485
    spread: 15.9627
    n_labels: 7
    n_draws: 5
    penalty: 8.57143
  train-nperclass-5_test:
    error: 70.3883
    spread: 8.42901
    n_labels: 30
    n_draws: 5
    penalty: 0.8
  train-nperclass-3_test:
    error: 73.5922
    spread: 10.885
    n_labels: 18
    n_draws: 5
    penalty: 6.66667
statistics:
  train_nc1: 10.8504
  train_intra_var: 77.884
  train_inter_var: 16.2679
  train_alignment: 0.472706
  train_vars: 4.78759
  train_nc1norm: 1.05388
  train_rank: 106.0
  train_rank_Z: 151.0
  train_uniformity: -0.812363
  train_rankme: 221.476
  train_alpha_req: 1.43838
  test_nc1: 3.06597
  test_intra_var: 50.3998
  test_inter_var: 41.0148
  test_alignment: 0.328345
  test_vars: 1.22882
  test_nc1norm: 0.316231
  test_rank: 94.0
  test_rank_Z: 111.0
  test_uniformity: -0.811267
  test_rankme: 77.561
  test_alpha_req: 1.69767
selection:
  evidence: 0.0116813
  logme: 0.27347
  tse: 2.20877
  tse_e: 0.406721
  tse_ema: 1.84498
notes:
- The classes are imbalanced, from 18 to 566 training images, so this error mostly describes the common ones. With
  every class counting equally it is 78.5%. If every class matters, pass --metric balanced.
provenance:
  riskzoo_version: 0.3.0
  settings: 638b377eb54e9749cf4caa4525a4b39a
  data_fingerprint: b2bc909514be04932f9374b7c04d31a2
  weights_digest: 8a656d5606878a50ddaf8192ba9126e349810b52c6e82205207340693388f14d
  readout: pooled
  image_size: 224
  precision: fp32
  seed: 0
  penalties:
    test: 2.52982
  converged: true
  n_train: 794
  n_test: 206
  n_classes: 6
  n_fit: 794
  z_dim: 1280
  estimator: curve
  metric: error
  backend: openvino
  reading: {}
