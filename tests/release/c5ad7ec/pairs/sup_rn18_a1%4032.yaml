schema: 2
encoder: sup_rn18_a1@32
dataset: pairs
approx: null
usability:
  value: 0.0
  low: 0.0
  high: 24.2494
probe_gen:
  value: 0.0
  low: -24.2494
  high: 0.0
enc_gen:
  value: 0.0
  low: -33.3418
  high: 39.0334
risk:
  value: 0.0
  low: 0.0
  high: 39.0334
floor:
  value: 0.0
  low: 0.0
  high: 24.2494
baseline: 50.0
knn: 0.0
advice: These images are too few to tell what would help. With unlimited labels, about 0% would remain (0 to 24).
few_shot:
  train-nperclass-5_test:
    error: 0.0
    spread: 0.0
    n_labels: 10
    n_draws: 5
    penalty: 8.0e-08
  train-nperclass-3_test:
    error: 0.0
    spread: 0.0
    n_labels: 6
    n_draws: 5
    penalty: 6.66667e-08
statistics:
  train_nc1: 0.025116
  train_intra_var: 82.3545
  train_inter_var: 82.3554
  train_alignment: 0.295784
  train_vars: 0.999989
  train_nc1norm: 0.00757277
  train_rank: 11.0
  train_rank_Z: 12.0
  train_uniformity: -1.1853
  train_rankme: 7.72872
  train_alpha_req: null
  test_nc1: 0.0197444
  test_intra_var: 69.2806
  test_inter_var: 123.542
  test_alignment: 0.197362
  test_vars: 0.560786
  test_nc1norm: 0.00882996
  test_rank: 5.0
  test_rank_Z: 6.0
  test_uniformity: -1.1541
  test_rankme: 4.42834
  test_alpha_req: null
  trainaug_nc1: 1.18153
  trainaug_intra_var: 92.5773
  trainaug_inter_var: 55.6716
  trainaug_alignment: 0.404891
  trainaug_vars: 1.66292
  trainaug_nc1norm: 0.356245
  trainaug_lidar: 2.68862
  testaug_nc1: 1.53282
  testaug_intra_var: 107.194
  testaug_inter_var: 33.8424
  testaug_alignment: 0.460592
  testaug_vars: 3.16746
  testaug_nc1norm: 0.685498
  testaug_lidar: 2.80678
selection:
  evidence: -0.178223
  logme: 0.106862
  tse: 0.8763
  tse_e: 0.0807041
  tse_ema: 0.692222
notes: []
provenance:
  riskzoo_version: 0.2.0
  settings: aede71b4cbae956950ae27533ed7b328
  data_fingerprint: d808d7db5085db9bdda9e69c3474fb33
  weights_digest: aacef376d649e527a9f81c434f02dd4f69b3cc6bc79fd152e73be1e75dd6f883
  readout: avgpool
  image_size: 32
  precision: fp32
  seed: 0
  penalties:
    test: 1.05409
  converged: true
  n_train: 12
  n_test: 6
  n_classes: 2
  n_fit: 12
  z_dim: 512
  estimator: curve
  metric: error
  backend: torch
  reading: {}
