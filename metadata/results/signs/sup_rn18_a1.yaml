schema: 2
encoder: sup_rn18_a1
dataset: signs
approx: null
usability:
  value: 3.50636
  low: 1.24436
  high: 6.10757
probe_gen:
  value: 4.88595
  low: 2.28474
  high: 7.14795
enc_gen:
  value: -1.98837
  low: -5.85787
  high: 2.91582
risk:
  value: 6.40394
  low: 3.71628
  high: 10.817
floor:
  value: 3.50636
  low: 1.24436
  high: 6.10757
baseline: 90.1478
knn: 17.734
advice: Label more images. Ten times the labels would take the error from 6.4% to about 3.5%. With unlimited labels,
  about 4% would remain (1 to 6).
few_shot:
  train-nperclass-30_test:
    error: 15.1724
    spread: 2.29474
    n_labels: 300
    n_draws: 5
    penalty: 0.0081
  train-nperclass-5_test:
    error: 34.0887
    spread: 1.68499
    n_labels: 50
    n_draws: 5
    penalty: 0.08
  train-nperclass-3_test:
    error: 39.803
    spread: 1.41062
    n_labels: 30
    n_draws: 5
    penalty: 0.0210819
statistics:
  train_nc1: 16.4258
  train_intra_var: 6.5728
  train_inter_var: 2.52537
  train_alignment: 0.208506
  train_vars: 2.6027
  train_nc1norm: 1.30265
  train_rank: 159.0
  train_rank_Z: 145.0
  train_uniformity: -0.559418
  train_rankme: 171.968
  train_alpha_req: 1.24689
  test_nc1: 13.5991
  test_intra_var: 6.63559
  test_inter_var: 2.66201
  test_alignment: 0.20981
  test_vars: 2.4927
  test_nc1norm: 1.20673
  test_rank: 127.0
  test_rank_Z: 126.0
  test_uniformity: -0.56661
  test_rankme: 83.872
  test_alpha_req: 1.31328
selection:
  evidence: 0.212915
  logme: 0.24519
  tse: 2.3758
  tse_e: 0.280039
  tse_ema: 1.9136
notes: []
provenance:
  riskzoo_version: 0.3.0
  settings: d959435ad32573d85683dfecc0e32458
  data_fingerprint: 111b10815a0b03777312b95df7542873
  weights_digest: aacef376d649e527a9f81c434f02dd4f69b3cc6bc79fd152e73be1e75dd6f883
  readout: avgpool
  image_size: 224
  precision: fp32
  seed: 0
  penalties:
    test: 0.00252982
  converged: true
  n_train: 797
  n_test: 203
  n_classes: 10
  n_fit: 797
  z_dim: 512
  estimator: curve
  metric: error
  backend: openvino
  reading: {}
