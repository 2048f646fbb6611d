schema: 2
encoder: init_rn18
dataset: signs
approx: null
usability:
  value: 15.7422
  low: 11.1892
  high: 20.4319
probe_gen:
  value: 12.2034
  low: 7.51373
  high: 16.7564
enc_gen:
  value: 7.02977
  low: -1.07798
  high: 15.6176
risk:
  value: 34.9754
  low: 27.9553
  high: 42.7131
floor:
  value: 15.7422
  low: 11.1892
  high: 20.4319
baseline: 90.1478
knn: 57.6355
advice: Label more images. That is the surest gain. Ten times the labels would take the error from 35.0% to about
  27.1%. With unlimited labels, about 16% would remain (11 to 20).
few_shot:
  train-nperclass-30_test:
    error: 42.069
    spread: 1.86282
    n_labels: 300
    n_draws: 5
    penalty: 0.00251401
  train-nperclass-5_test:
    error: 64.8276
    spread: 3.27873
    n_labels: 50
    n_draws: 5
    penalty: 0.08
  train-nperclass-3_test:
    error: 71.6256
    spread: 1.33096
    n_labels: 30
    n_draws: 5
    penalty: 0.0666667
statistics:
  train_nc1: 175.658
  train_intra_var: 20.795
  train_inter_var: 0.753014
  train_alignment: 0.00270746
  train_vars: 27.6156
  train_nc1norm: 50.7082
  train_rank: 12.0
  train_rank_Z: 4.0
  train_uniformity: -0.00600683
  train_rankme: 10.2007
  train_alpha_req: 1.23138
  test_nc1: 18.205
  test_intra_var: 21.0176
  test_inter_var: 2.27728
  test_alignment: 0.00268446
  test_vars: 9.22929
  test_nc1norm: 5.04917
  test_rank: 13.0
  test_rank_Z: 4.0
  test_uniformity: -0.00614105
  test_rankme: 6.01008
  test_alpha_req: 1.29556
selection:
  evidence: -0.0554605
  logme: -0.0414054
  tse: 5.81137
  tse_e: 1.10586
  tse_ema: 4.8686
notes: []
provenance:
  riskzoo_version: 0.3.0
  settings: e21706ca13047890b995a8be50edb13a
  data_fingerprint: 111b10815a0b03777312b95df7542873
  weights_digest: 2371cc9dd2332b8e2d2dd2abf20571f1bd05efbcc11501202e3b1e6c31e7f377
  readout: avgpool
  image_size: 224
  precision: fp32
  seed: 0
  penalties:
    test: 0.008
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
