schema: 2
encoder: siglip2_vitb16
dataset: solar-cells
approx: null
usability:
  value: 25.1342
  low: 19.0597
  high: 32.2251
probe_gen:
  value: 1.46142
  low: -5.62943
  high: 7.53594
enc_gen:
  value: -2.59563
  low: -13.1188
  high: 7.27532
risk:
  value: 24.0
  low: 18.4693
  high: 30.5659
floor:
  value: 25.1342
  low: 19.0597
  high: 32.2251
baseline: 42.5
knn: 28.5
advice: Try a better classifier on the same encoder, one that also learns where in the picture to look. Ten times
  the labels would gain less than a point.
few_shot:
  train-nperclass-30_test:
    error: 48.2
    spread: 7.5548
    n_labels: 120
    n_draws: 5
    penalty: 0.75
  train-balsbst-ntrain0.01_test:
    error: 66.8
    spread: 11.7346
    n_labels: 8
    n_draws: 5
    penalty: 6.875
  train-nperclass-5_test:
    error: 55.9
    spread: 9.39015
    n_labels: 20
    n_draws: 5
    penalty: 0.085
  train-nperclass-3_test:
    error: 58.2
    spread: 9.26418
    n_labels: 12
    n_draws: 5
    penalty: 0.0237171
statistics:
  train_nc1: 16.9936
  train_intra_var: 11.9397
  train_inter_var: 0.599097
  train_alignment: 0.14304
  train_vars: 19.9295
  train_nc1norm: 2.37958
  train_rank: 51.0
  train_rank_Z: 63.0
  train_uniformity: -0.292599
  train_rankme: 111.821
  train_alpha_req: 1.55599
  test_nc1: 3.65224
  test_intra_var: 9.38248
  test_inter_var: 1.10096
  test_alignment: 0.112328
  test_vars: 8.5221
  test_nc1norm: 0.463835
  test_rank: 62.0
  test_rank_Z: 63.0
  test_uniformity: -0.261196
  test_rankme: 49.4246
  test_alpha_req: 1.58489
selection:
  evidence: -0.176628
  logme: -0.207805
  tse: 2.6571
  tse_e: 0.578736
  tse_ema: 2.25285
notes:
- The classes are imbalanced, from 32 to 460 training images, so this error mostly describes the common ones. With
  every class counting equally it is 56.3%. If every class matters, pass --metric balanced.
provenance:
  riskzoo_version: 0.3.0
  settings: f75a9244c00e3836f66cc7bdbb7b6691
  data_fingerprint: 6395f1f113979b184f8fef81f87221c4
  weights_digest: c67e4a7030a6c7e8c7351a4bf4972821f3f651ae1cca8673a72c70584a2ef806
  readout: attnpool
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
  z_dim: 768
  estimator: curve
  metric: error
  backend: openvino
  reading: {}
