schema: 2
encoder: init_rn18
dataset: tiles
approx: null
usability:
  value: 28.7154
  low: 22.1755
  high: 36.2847
probe_gen:
  value: 0.0
  low: -7.56936
  high: 6.53988
enc_gen:
  value: 2.3526
  low: -13.0434
  high: 19.6391
risk:
  value: 31.068
  low: 19.0036
  high: 46.4034
floor:
  value: 28.7154
  low: 22.1755
  high: 36.2847
baseline: 31.068
knn: 31.068
advice: The classifier is no better than guessing, as far as these data can tell. Check that the labels are right,
  then try another encoder.
few_shot:
  train-balsbst-ntrain0.01_test:
    error: 82.0388
    spread: 5.94536
    n_labels: 7
    n_draws: 5
    penalty: 8.57143
  train-nperclass-5_test:
    error: 80.1942
    spread: 7.62461
    n_labels: 30
    n_draws: 5
    penalty: 8.0
  train-nperclass-3_test:
    error: 80.7767
    spread: 7.66468
    n_labels: 18
    n_draws: 5
    penalty: 6.66667
statistics:
  train_nc1: 108.597
  train_intra_var: 101.745
  train_inter_var: 2.17898
  train_alignment: 0.0311041
  train_vars: 46.6941
  train_nc1norm: 41.0458
  train_rank: 7.0
  train_rank_Z: 8.0
  train_uniformity: -0.0625089
  train_rankme: 11.6495
  train_alpha_req: 1.63291
  test_nc1: 17.309
  test_intra_var: 94.968
  test_inter_var: 12.038
  test_alignment: 0.0279702
  test_vars: 7.88904
  test_nc1norm: 6.5422
  test_rank: 7.0
  test_rank_Z: 8.0
  test_uniformity: -0.0629634
  test_rankme: 7.12479
  test_alpha_req: 1.78306
selection:
  evidence: -0.0393167
  logme: -0.00836183
  tse: 4.3532
  tse_e: 1.01307
  tse_ema: 3.71912
notes:
- The classes are imbalanced, from 18 to 566 training images, so this error mostly describes the common ones. With
  every class counting equally it is 83.3%. If every class matters, pass --metric balanced.
provenance:
  riskzoo_version: 0.3.0
  settings: e21706ca13047890b995a8be50edb13a
  data_fingerprint: b2bc909514be04932f9374b7c04d31a2
  weights_digest: 2371cc9dd2332b8e2d2dd2abf20571f1bd05efbcc11501202e3b1e6c31e7f377
  readout: avgpool
  image_size: 224
  precision: fp32
  seed: 0
  penalties:
    test: 8.0
  converged: true
  n_train: 794
  n_test: 206
  n_classes: 6
  n_fit: 794
  z_dim: 512
  estimator: curve
  metric: error
  backend: openvino
  reading: {}
