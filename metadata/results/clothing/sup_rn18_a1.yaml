schema: 2
encoder: sup_rn18_a1
dataset: clothing
approx: null
usability:
  value: 11.1807
  low: 7.78358
  high: 14.8581
probe_gen:
  value: 7.20151
  low: 3.52402
  high: 10.5986
enc_gen:
  value: -0.382168
  low: -5.95439
  high: 5.50457
risk:
  value: 18.0
  low: 13.9871
  high: 22.8582
floor:
  value: 11.1807
  low: 7.78358
  high: 14.8581
baseline: 86.0
knn: 24.6667
advice: Label more images. That is the surest gain. Ten times the labels would take the error from 18.0% to about
  13.4%. With unlimited labels, about 11% would remain (8 to 15).
few_shot:
  train-nperclass-5_test:
    error: 35.8
    spread: 1.5741
    n_labels: 50
    n_draws: 5
    penalty: 2.52982
  train-nperclass-3_test:
    error: 40.3333
    spread: 2.39212
    n_labels: 30
    n_draws: 5
    penalty: 6.66667
statistics:
  train_nc1: 10.5214
  train_intra_var: 22.3818
  train_inter_var: 7.39601
  train_alignment: 0.628335
  train_vars: 3.0262
  train_nc1norm: 0.761299
  train_rank: 191.0
  train_rank_Z: 304.0
  train_uniformity: -1.4738
  train_rankme: 249.241
  train_alpha_req: 1.13943
  test_nc1: 7.09336
  test_intra_var: 19.0572
  test_inter_var: 8.25218
  test_alignment: 0.551123
  test_vars: 2.30935
  test_nc1norm: 0.595261
  test_rank: 142.0
  test_rank_Z: 232.0
  test_uniformity: -1.48479
  test_rankme: 159.593
  test_alpha_req: 1.15951
selection:
  evidence: 0.239911
  logme: 0.253051
  tse: 2.69053
  tse_e: 0.372509
  tse_ema: 2.19354
notes: []
provenance:
  riskzoo_version: 0.3.0
  settings: d959435ad32573d85683dfecc0e32458
  data_fingerprint: aec2b7db16a6749d16642d26ad6e253f
  weights_digest: aacef376d649e527a9f81c434f02dd4f69b3cc6bc79fd152e73be1e75dd6f883
  readout: avgpool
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
  z_dim: 512
  estimator: curve
  metric: error
  backend: openvino
  reading: {}
