schema: 2
encoder: sup_rn18_a1
dataset: groceries
approx: null
usability:
  value: 8.04912
  low: 3.14774
  high: 13.1979
probe_gen:
  value: 13.2935
  low: 8.14474
  high: 18.1949
enc_gen:
  value: 16.3241
  low: 9.11357
  high: 23.4782
risk:
  value: 37.6667
  low: 32.0158
  high: 43.6742
floor:
  value: 8.04912
  low: 3.14774
  high: 13.1979
baseline: 97.3333
knn: 55.0
advice: 'The test images are shifted: they differ from the training images, which costs 16.3 points (9 to 23). Label
  images like the test images and train on them too; more of the present kind will not close that gap.'
few_shot:
  train-nperclass-3_test:
    error: 51.6
    spread: 4.05106
    n_labels: 243
    n_draws: 5
    penalty: 0.00218627
statistics:
  train_nc1: 19.5654
  train_intra_var: 10.4812
  train_inter_var: 15.5061
  train_alignment: 0.324088
  train_vars: 0.675942
  train_nc1norm: 1.95654
  train_rank: 100.0
  train_rank_Z: 296.0
  train_uniformity: -1.46751
  train_rankme: 241.054
  train_alpha_req: 1.18254
  test_nc1: 20.0457
  test_intra_var: 8.24096
  test_inter_var: 17.613
  test_alignment: 0.255961
  test_vars: 0.467891
  test_nc1norm: 2.01467
  test_rank: 99.0
  test_rank_Z: 221.0
  test_uniformity: -1.4545
  test_rankme: 151.812
  test_alpha_req: 1.17731
selection:
  evidence: 0.948307
  logme: 0.967362
  tse: 8.74235
  tse_e: 1.1853
  tse_ema: 7.15728
notes: []
provenance:
  riskzoo_version: 0.3.0
  settings: d959435ad32573d85683dfecc0e32458
  data_fingerprint: f993ae9825ae4b9262f0f75ca68a140e
  weights_digest: aacef376d649e527a9f81c434f02dd4f69b3cc6bc79fd152e73be1e75dd6f883
  readout: avgpool
  image_size: 224
  precision: fp32
  seed: 0
  penalties:
    test: 0.000252982
  converged: true
  n_train: 699
  n_test: 300
  n_classes: 81
  n_fit: 699
  z_dim: 512
  estimator: curve
  metric: error
  backend: openvino
  reading: {}
