schema: 2
encoder: sup_mobilenetv4s
dataset: brain-mri
approx: null
usability:
  value: 14.6544
  low: 8.1086
  high: 22.769
probe_gen:
  value: 6.64075
  low: -1.47386
  high: 13.1866
enc_gen:
  value: 25.0382
  low: 12.0754
  high: 36.3009
risk:
  value: 46.3333
  low: 38.0944
  high: 54.7774
floor:
  value: 14.6544
  low: 8.1086
  high: 22.769
baseline: 81.3333
knn: 50.6667
advice: 'The test images are shifted: they differ from the training images, which costs 25.0 points (12 to 36).
  Label images like the test images and train on them too; more of the present kind will not close that gap.'
few_shot:
  train-nperclass-30_test:
    error: 54.4667
    spread: 1.95221
    n_labels: 120
    n_draws: 5
    penalty: 0.0804167
  train-balsbst-ntrain0.01_test:
    error: 69.0
    spread: 9.36601
    n_labels: 5
    n_draws: 5
    penalty: 0.1
  train-nperclass-5_test:
    error: 59.2667
    spread: 5.40267
    n_labels: 20
    n_draws: 5
    penalty: 0.252982
  train-nperclass-3_test:
    error: 57.9333
    spread: 5.97402
    n_labels: 12
    n_draws: 5
    penalty: 0.666667
statistics:
  train_nc1: 2.81909
  train_intra_var: 200.833
  train_inter_var: 18.8984
  train_alignment: 0.819503
  train_vars: 10.627
  train_nc1norm: 0.171564
  train_rank: 270.0
  train_rank_Z: 427.0
  train_uniformity: -1.66487
  train_rankme: 336.861
  train_alpha_req: 0.967422
  test_nc1: 2.85061
  test_intra_var: 214.295
  test_inter_var: 24.4474
  test_alignment: 0.84351
  test_vars: 8.76555
  test_nc1norm: 0.209581
  test_rank: 185.0
  test_rank_Z: 227.0
  test_uniformity: -1.77691
  test_rankme: 156.891
  test_alpha_req: 1.0531
selection:
  evidence: -0.113895
  logme: -0.0187318
  tse: 1.56027
  tse_e: 0.211562
  tse_ema: 1.26971
notes: []
provenance:
  riskzoo_version: 0.3.0
  settings: 638b377eb54e9749cf4caa4525a4b39a
  data_fingerprint: 7d4d084610e2edd2ddc91ffee707e1b6
  weights_digest: 8a656d5606878a50ddaf8192ba9126e349810b52c6e82205207340693388f14d
  readout: pooled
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
  z_dim: 1280
  estimator: curve
  metric: error
  backend: openvino
  reading: {}
