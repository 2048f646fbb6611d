schema: 2
encoder: init_rn18
dataset: brain-mri
approx: null
usability:
  value: 27.3405
  low: 20.4133
  high: 34.8837
probe_gen:
  value: 6.95067
  low: -0.592466
  high: 13.8779
enc_gen:
  value: 33.7088
  low: 21.6768
  high: 44.3727
risk:
  value: 68.0
  low: 60.1841
  high: 74.921
floor:
  value: 27.3405
  low: 20.4133
  high: 34.8837
baseline: 81.3333
knn: 69.0
advice: 'The test images are shifted: they differ from the training images, which costs 33.7 points (22 to 44).
  Label images like the test images and train on them too; more of the present kind will not close that gap.'
few_shot:
  train-nperclass-30_test:
    error: 68.6
    spread: 1.14018
    n_labels: 120
    n_draws: 5
    penalty: 0.0263523
  train-balsbst-ntrain0.01_test:
    error: 73.2667
    spread: 8.40106
    n_labels: 5
    n_draws: 5
    penalty: 0.1
  train-nperclass-5_test:
    error: 74.8
    spread: 4.07295
    n_labels: 20
    n_draws: 5
    penalty: 0.252982
  train-nperclass-3_test:
    error: 72.2667
    spread: 9.54347
    n_labels: 12
    n_draws: 5
    penalty: 0.666667
statistics:
  train_nc1: 5.224
  train_intra_var: 38.3647
  train_inter_var: 9.04017
  train_alignment: 0.00465428
  train_vars: 4.24381
  train_nc1norm: 1.50804
  train_rank: 12.0
  train_rank_Z: 4.0
  train_uniformity: -0.00894639
  train_rankme: 10.7415
  train_alpha_req: 1.21975
  test_nc1: 13.9464
  test_intra_var: 78.9607
  test_inter_var: 5.38641
  test_alignment: 0.00868639
  test_vars: 14.6592
  test_nc1norm: 4.64879
  test_rank: 9.0
  test_rank_Z: 5.0
  test_uniformity: -0.0200116
  test_rankme: 9.62277
  test_alpha_req: 1.28823
selection:
  evidence: -0.306974
  logme: -0.299913
  tse: 2.91548
  tse_e: 0.547552
  tse_ema: 2.44393
notes: []
provenance:
  riskzoo_version: 0.3.0
  settings: e21706ca13047890b995a8be50edb13a
  data_fingerprint: 7d4d084610e2edd2ddc91ffee707e1b6
  weights_digest: 2371cc9dd2332b8e2d2dd2abf20571f1bd05efbcc11501202e3b1e6c31e7f377
  readout: avgpool
  image_size: 224
  precision: fp32
  seed: 0
  penalties:
    test: 0.08
  converged: true
  n_train: 591
  n_test: 300
  n_classes: 4
  n_fit: 591
  z_dim: 512
  estimator: curve
  metric: error
  backend: openvino
  reading: {}
