schema: 2
encoder: sup_rn18_a1
dataset: tiles
approx: null
usability:
  value: 27.33
  low: 20.7496
  high: 34.5898
probe_gen:
  value: 0.0
  low: -7.25978
  high: 6.58037
enc_gen:
  value: 2.76711
  low: -12.2744
  high: 19.9159
risk:
  value: 30.0971
  low: 18.1862
  high: 45.4731
floor:
  value: 27.33
  low: 20.7496
  high: 34.5898
baseline: 31.068
knn: 31.5534
advice: The classifier is no better than guessing, as far as these data can tell. The cause may be the encoder,
  wrong labels, or too few images.
few_shot:
  train-balsbst-ntrain0.01_test:
    error: 70.9709
    spread: 20.3924
    n_labels: 7
    n_draws: 5
    penalty: 8.57143
  train-nperclass-5_test:
    error: 66.5049
    spread: 4.66878
    n_labels: 30
    n_draws: 5
    penalty: 0.0252982
  train-nperclass-3_test:
    error: 76.2136
    spread: 9.08818
    n_labels: 18
    n_draws: 5
    penalty: 0.722222
statistics:
  train_nc1: 16.6788
  train_intra_var: 5.44975
  train_inter_var: 1.36721
  train_alignment: 0.269536
  train_vars: 3.98603
  train_nc1norm: 2.11821
  train_rank: 62.0
  train_rank_Z: 75.0
  train_uniformity: -0.385375
  train_rankme: 86.1622
  train_alpha_req: 1.63077
  test_nc1: 4.3294
  test_intra_var: 2.48654
  test_inter_var: 2.62697
  test_alignment: 0.13761
  test_vars: 0.946542
  test_nc1norm: 0.545453
  test_rank: 63.0
  test_rank_Z: 58.0
  test_uniformity: -0.383202
  test_rankme: 45.0553
  test_alpha_req: 1.98917
selection:
  evidence: 0.00932442
  logme: 0.214597
  tse: 2.27033
  tse_e: 0.425187
  tse_ema: 1.89913
notes:
- The classes are imbalanced, from 18 to 566 training images, so this error mostly describes the common ones. With
  every class counting equally it is 81.7%. If every class matters, pass --metric balanced.
provenance:
  riskzoo_version: 0.3.0
  settings: d959435ad32573d85683dfecc0e32458
  data_fingerprint: b2bc909514be04932f9374b7c04d31a2
  weights_digest: aacef376d649e527a9f81c434f02dd4f69b3cc6bc79fd152e73be1e75dd6f883
  readout: avgpool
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
  z_dim: 512
  estimator: curve
  metric: error
  backend: openvino
  reading: {}
