schema: 2
encoder: mae_vitb16
dataset: clothing
approx: null
usability:
  value: 9.85691
  low: 6.55104
  high: 13.4545
probe_gen:
  value: 7.1067
  low: 3.50909
  high: 10.4126
enc_gen:
  value: 1.03639
  low: -4.43131
  high: 6.79326
risk:
  value: 18.0
  low: 14.0377
  high: 22.7843
floor:
  value: 9.85691
  low: 6.55104
  high: 13.4545
baseline: 86.0
knn: 43.0
advice: Label more images. That is the surest gain. Ten times the labels would take the error from 18.0% to about
  13.4%. With unlimited labels, about 10% would remain (7 to 13).
few_shot:
  train-nperclass-5_test:
    error: 46.2667
    spread: 11.5311
    n_labels: 50
    n_draws: 5
    penalty: 2.52982
  train-nperclass-3_test:
    error: 49.0
    spread: 7.04352
    n_labels: 30
    n_draws: 5
    penalty: 0.666667
statistics:
  train_nc1: 28.2772
  train_intra_var: 5.48699
  train_inter_var: 1.21011
  train_alignment: 0.0937994
  train_vars: 4.53429
  train_nc1norm: 3.08529
  train_rank: 84.0
  train_rank_Z: 60.0
  train_uniformity: -0.217224
  train_rankme: 115.331
  train_alpha_req: 1.51593
  test_nc1: 15.3303
  test_intra_var: 4.61829
  test_inter_var: 1.4577
  test_alignment: 0.0797343
  test_vars: 3.16819
  test_nc1norm: 1.85907
  test_rank: 68.0
  test_rank_Z: 57.0
  test_uniformity: -0.209362
  test_rankme: 64.6796
  test_alpha_req: 1.52528
selection:
  evidence: 0.222005
  logme: 0.211641
  tse: 2.89247
  tse_e: 0.435958
  tse_ema: 2.37376
notes: []
provenance:
  riskzoo_version: 0.3.0
  settings: 2b2f68c94728d0226003ae21b16127c1
  data_fingerprint: aec2b7db16a6749d16642d26ad6e253f
  weights_digest: 8bd9dedf5a96c9f39229947bf18d66679420f96e4956dfad5bb61d94fb389085
  readout: cls
  image_size: 224
  precision: fp32
  seed: 0
  penalties:
    test: 0.0252982
  converged: true
  n_train: 700
  n_test: 300
  n_classes: 10
  n_fit: 700
  z_dim: 768
  estimator: curve
  metric: error
  backend: openvino
  reading: {}
