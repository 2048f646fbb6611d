schema: 2
encoder: mae_vitb16
dataset: tiles
approx: null
usability:
  value: 24.8111
  low: 18.8102
  high: 31.9724
probe_gen:
  value: 0.0
  low: -7.16137
  high: 6.00086
enc_gen:
  value: 5.286
  low: -9.3775
  high: 21.7089
risk:
  value: 30.0971
  low: 18.5877
  high: 44.8104
floor:
  value: 24.8111
  low: 18.8102
  high: 31.9724
baseline: 31.068
knn: 32.0388
advice: The classifier is no better than guessing, as far as these data can tell. The cause may be the encoder,
  wrong labels, or too few images.
few_shot:
  train-balsbst-ntrain0.01_test:
    error: 75.7282
    spread: 12.6214
    n_labels: 7
    n_draws: 5
    penalty: 2.71052
  train-nperclass-5_test:
    error: 68.1553
    spread: 10.1513
    n_labels: 30
    n_draws: 5
    penalty: 0.8
  train-nperclass-3_test:
    error: 70.0971
    spread: 10.0287
    n_labels: 18
    n_draws: 5
    penalty: 6.66667
statistics:
  train_nc1: 16.6778
  train_intra_var: 2.26679
  train_inter_var: 0.304081
  train_alignment: 0.0422612
  train_vars: 7.45454
  train_nc1norm: 2.15309
  train_rank: 60.0
  train_rank_Z: 28.0
  train_uniformity: -0.0814656
  train_rankme: 47.3133
  train_alpha_req: 1.59996
  test_nc1: 5.85487
  test_intra_var: 1.5445
  test_inter_var: 0.590988
  test_alignment: 0.0285852
  test_vars: 2.61342
  test_nc1norm: 0.811924
  test_rank: 52.0
  test_rank_Z: 26.0
  test_uniformity: -0.0775798
  test_rankme: 20.7914
  test_alpha_req: 1.94008
selection:
  evidence: -0.00444896
  logme: 0.316258
  tse: 2.16801
  tse_e: 0.404335
  tse_ema: 1.81199
notes:
- The classes are imbalanced, from 18 to 566 training images, so this error mostly describes the common ones. With
  every class counting equally it is 78.4%. If every class matters, pass --metric balanced.
provenance:
  riskzoo_version: 0.3.0
  settings: 2b2f68c94728d0226003ae21b16127c1
  data_fingerprint: b2bc909514be04932f9374b7c04d31a2
  weights_digest: 8bd9dedf5a96c9f39229947bf18d66679420f96e4956dfad5bb61d94fb389085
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
  z_dim: 768
  estimator: curve
  metric: error
  backend: openvino
  reading: {}
