schema: 2
encoder: dinov2_vits14
dataset: groceries
approx: null
usability:
  value: 5.65256
  low: 2.3534
  high: 9.29928
probe_gen:
  value: 7.69745
  low: 4.05074
  high: 10.9966
enc_gen:
  value: 12.3167
  low: 6.22269
  high: 18.6045
risk:
  value: 25.6667
  low: 20.8209
  high: 31.1958
floor:
  value: 5.65256
  low: 2.3534
  high: 9.29928
baseline: 97.3333
knn: 33.0
advice: 'The test images are shifted: they differ from the training images, which costs 12.3 points (6 to 19). Label
  images like the test images and train on them too; more of the present kind will not close that gap.'
few_shot:
  train-nperclass-3_test:
    error: 34.2667
    spread: 0.795822
    n_labels: 243
    n_draws: 5
    penalty: 0.00666667
statistics:
  train_nc1: 14.0226
  train_intra_var: 471.913
  train_inter_var: 1231.76
  train_alignment: 0.420196
  train_vars: 0.38312
  train_nc1norm: 1.70049
  train_rank: 68.0
  train_rank_Z: 333.0
  train_uniformity: -2.51237
  train_rankme: 203.157
  train_alpha_req: 1.32886
  test_nc1: 13.7586
  test_intra_var: 382.254
  test_inter_var: 1314.96
  test_alignment: 0.33912
  test_vars: 0.290697
  test_nc1norm: 1.68088
  test_rank: 67.0
  test_rank_Z: 253.0
  test_uniformity: -2.49637
  test_rankme: 154.62
  test_alpha_req: 1.33948
selection:
  evidence: 1.00269
  logme: 1.03559
  tse: 7.0285
  tse_e: 0.878818
  tse_ema: 5.70513
notes: []
provenance:
  riskzoo_version: 0.3.0
  settings: 76b2ba79ea45a39745dfbbff006484a5
  data_fingerprint: f993ae9825ae4b9262f0f75ca68a140e
  weights_digest: aac5d081f69de38ad7dfc612058ba3dd533b5b957a8b38e067125f46c50204f8
  readout: cls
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
  z_dim: 384
  estimator: curve
  metric: error
  backend: openvino
  reading: {}
