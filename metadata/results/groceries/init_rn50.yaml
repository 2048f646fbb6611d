schema: 2
encoder: init_rn50
dataset: groceries
approx: null
usability:
  value: 35.4196
  low: 24.9482
  high: 45.7846
probe_gen:
  value: 35.5078
  low: 25.1428
  high: 45.9793
enc_gen:
  value: 12.7392
  low: 6.32811
  high: 18.8472
risk:
  value: 83.6667
  low: 78.9477
  high: 87.4954
floor:
  value: 35.4196
  low: 24.9482
  high: 45.7846
baseline: 97.3333
knn: 84.6667
advice: 'The test images are shifted: they differ from the training images, which costs 12.7 points (6 to 19). Label
  images like the test images and train on them too; more of the present kind will not close that gap.'
few_shot:
  train-nperclass-3_test:
    error: 85.6667
    spread: 2.13437
    n_labels: 243
    n_draws: 5
    penalty: 0.0214723
statistics:
  train_nc1: 1.89449
  train_intra_var: 2166.42
  train_inter_var: 2011.22
  train_alignment: 0.00113917
  train_vars: 1.07717
  train_nc1norm: 0.571209
  train_rank: 11.0
  train_rank_Z: 3.0
  train_uniformity: -0.00353182
  train_rankme: 10.1993
  train_alpha_req: 1.16926
  test_nc1: 2.96955
  test_intra_var: 2191.01
  test_inter_var: 2612.55
  test_alignment: 0.000855511
  test_vars: 0.838648
  test_nc1norm: 0.939053
  test_rank: 10.0
  test_rank_Z: 3.0
  test_uniformity: -0.00345659
  test_rankme: 6.02805
  test_alpha_req: 1.12905
selection:
  evidence: 0.825546
  logme: 0.824074
  tse: 13.9714
  tse_e: 2.96455
  tse_ema: 11.8414
notes: []
provenance:
  riskzoo_version: 0.3.0
  settings: 72ae26890ef80883e65500471f13acc9
  data_fingerprint: f993ae9825ae4b9262f0f75ca68a140e
  weights_digest: 16c5e7a607f791758e41c77aca87c765dc5b61840eba25aca69523d158aca826
  readout: avgpool
  image_size: 224
  precision: fp32
  seed: 0
  penalties:
    test: 0.00252982
  converged: true
  n_train: 699
  n_test: 300
  n_classes: 81
  n_fit: 699
  z_dim: 2048
  estimator: curve
  metric: error
  backend: openvino
  reading: {}
