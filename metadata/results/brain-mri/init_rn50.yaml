schema: 2
encoder: init_rn50
dataset: brain-mri
approx: null
usability:
  value: 26.6815
  low: 18.0467
  high: 36.2704
probe_gen:
  value: 8.00586
  low: -1.58305
  high: 16.6407
enc_gen:
  value: 31.9793
  low: 17.8807
  high: 44.2908
risk:
  value: 66.6667
  low: 58.7912
  high: 73.7101
floor:
  value: 26.6815
  low: 18.0467
  high: 36.2704
baseline: 81.3333
knn: 67.6667
advice: 'The test images are shifted: they differ from the training images, which costs 32.0 points (18 to 44).
  Label images like the test images and train on them too; more of the present kind will not close that gap.'
few_shot:
  train-nperclass-30_test:
    error: 67.6
    spread: 2.29008
    n_labels: 120
    n_draws: 5
    penalty: 0.02543
  train-balsbst-ntrain0.01_test:
    error: 73.0667
    spread: 5.76098
    n_labels: 5
    n_draws: 5
    penalty: 0.1
  train-nperclass-5_test:
    error: 75.0
    spread: 3.90868
    n_labels: 20
    n_draws: 5
    penalty: 0.8
  train-nperclass-3_test:
    error: 70.7333
    spread: 8.43076
    n_labels: 12
    n_draws: 5
    penalty: 0.666667
statistics:
  train_nc1: 8.1729
  train_intra_var: 4079.04
  train_inter_var: 481.793
  train_alignment: 0.00124936
  train_vars: 8.46638
  train_nc1norm: 2.7243
  train_rank: 9.0
  train_rank_Z: 2.0
  train_uniformity: -0.00246891
  train_rankme: 6.9902
  train_alpha_req: 1.07985
  test_nc1: 19.8981
  test_intra_var: 9827.05
  test_inter_var: 609.877
  test_alignment: 0.00221112
  test_vars: 16.1132
  test_nc1norm: 7.03505
  test_rank: 8.0
  test_rank_Z: 4.0
  test_uniformity: -0.00499727
  test_rankme: 5.40235
  test_alpha_req: 1.21267
selection:
  evidence: -0.296307
  logme: -0.280245
  tse: 3.23487
  tse_e: 0.600539
  tse_ema: 2.70969
notes: []
provenance:
  riskzoo_version: 0.3.0
  settings: 72ae26890ef80883e65500471f13acc9
  data_fingerprint: 7d4d084610e2edd2ddc91ffee707e1b6
  weights_digest: 16c5e7a607f791758e41c77aca87c765dc5b61840eba25aca69523d158aca826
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
  z_dim: 2048
  estimator: curve
  metric: error
  backend: openvino
  reading: {}
