schema: 2
encoder: init_rn18
dataset: groceries
approx: null
usability:
  value: 31.1024
  low: 20.784
  high: 41.3287
probe_gen:
  value: 34.6251
  low: 24.3987
  high: 44.9435
enc_gen:
  value: 12.9392
  low: 5.97319
  high: 19.5756
risk:
  value: 78.6667
  low: 73.4637
  high: 83.0844
floor:
  value: 31.1024
  low: 20.784
  high: 41.3287
baseline: 97.3333
knn: 81.0
advice: 'The test images are shifted: they differ from the training images, which costs 12.9 points (6 to 20). Label
  images like the test images and train on them too; more of the present kind will not close that gap.'
few_shot:
  train-nperclass-3_test:
    error: 83.2
    spread: 1.55635
    n_labels: 243
    n_draws: 5
    penalty: 0.00679012
statistics:
  train_nc1: 3.9086
  train_intra_var: 19.6192
  train_inter_var: 34.7904
  train_alignment: 0.00433066
  train_vars: 0.563925
  train_nc1norm: 1.04462
  train_rank: 14.0
  train_rank_Z: 6.0
  train_uniformity: -0.0194786
  train_rankme: 17.8374
  train_alpha_req: 1.24745
  test_nc1: 3.42761
  test_intra_var: 19.3069
  test_inter_var: 32.9692
  test_alignment: 0.00345874
  test_vars: 0.585605
  test_nc1norm: 0.831318
  test_rank: 17.0
  test_rank_Z: 6.0
  test_uniformity: -0.0192067
  test_rankme: 12.4553
  test_alpha_req: 1.24487
selection:
  evidence: 0.823671
  logme: 0.826454
  tse: 12.7177
  tse_e: 2.58501
  tse_ema: 10.733
notes: []
provenance:
  riskzoo_version: 0.3.0
  settings: e21706ca13047890b995a8be50edb13a
  data_fingerprint: f993ae9825ae4b9262f0f75ca68a140e
  weights_digest: 2371cc9dd2332b8e2d2dd2abf20571f1bd05efbcc11501202e3b1e6c31e7f377
  readout: avgpool
  image_size: 224
  precision: fp32
  seed: 0
  penalties:
    test: 0.0008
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
