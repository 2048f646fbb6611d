schema: 2
encoder: sup_mobilenetv3l
dataset: tiles
approx: null
usability:
  value: 28.0856
  low: 20.5587
  high: 35.6237
probe_gen:
  value: 0.0
  low: -7.53803
  high: 7.52692
enc_gen:
  value: 1.52601
  low: -13.493
  high: 18.4931
risk:
  value: 29.6117
  low: 18.0048
  high: 44.6285
floor:
  value: 28.0856
  low: 20.5587
  high: 35.6237
baseline: 31.068
knn: 32.5243
advice: The classifier is no better than guessing, as far as these data can tell. The cause may be the encoder,
  wrong labels, or too few images.
few_shot:
  train-balsbst-ntrain0.01_test:
    error: 76.5049
    spread: 13.3588
    n_labels: 7
    n_draws: 5
    penalty: 8.57143
  train-nperclass-5_test:
    error: 71.8447
    spread: 5.79482
    n_labels: 30
    n_draws: 5
    penalty: 0.8
  train-nperclass-3_test:
    error: 77.767
    spread: 10.8243
    n_labels: 18
    n_draws: 5
    penalty: 6.66667
statistics:
  train_nc1: 12.7021
  train_intra_var: 60.5314
  train_inter_var: 12.3313
  train_alignment: 0.504018
  train_vars: 4.90875
  train_nc1norm: 1.56353
  train_rank: 66.0
  train_rank_Z: 123.0
  train_uniformity: -0.836474
  train_rankme: 171.235
  train_alpha_req: 1.6423
  test_nc1: 5.20218
  test_intra_var: 36.5465
  test_inter_var: 32.4549
  test_alignment: 0.318926
  test_vars: 1.12607
  test_nc1norm: 0.68308
  test_rank: 58.0
  test_rank_Z: 87.0
  test_uniformity: -0.825064
  test_rankme: 64.1836
  test_alpha_req: 1.97728
selection:
  evidence: -0.00251126
  logme: 0.3142
  tse: 2.23789
  tse_e: 0.421806
  tse_ema: 1.87313
notes:
- The classes are imbalanced, from 18 to 566 training images, so this error mostly describes the common ones. With
  every class counting equally it is 80.4%. If every class matters, pass --metric balanced.
provenance:
  riskzoo_version: 0.3.0
  settings: a6221ef178e25c3bfefbaf6f219415f3
  data_fingerprint: b2bc909514be04932f9374b7c04d31a2
  weights_digest: b64202966d9394ccfc285afcbe4a887ec14593d58c83b613e3234426bdc3048c
  readout: pooled
  image_size: 224
  precision: fp32
  seed: 0
  penalties:
    test: 8.0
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
