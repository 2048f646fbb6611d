schema: 2
encoder: init_rn50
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
    error: 83.4951
    spread: 5.4056
    n_labels: 7
    n_draws: 5
    penalty: 2.71052
  train-nperclass-5_test:
    error: 79.8058
    spread: 6.79265
    n_labels: 30
    n_draws: 5
    penalty: 8.0
  train-nperclass-3_test:
    error: 84.2718
    spread: 7.0313
    n_labels: 18
    n_draws: 5
    penalty: 6.66667
statistics:
  train_nc1: 36.7639
  train_intra_var: 21673.8
  train_inter_var: 501.431
  train_alignment: 0.00496145
  train_vars: 43.2239
  train_nc1norm: 16.4413
  train_rank: 5.0
  train_rank_Z: 5.0
  train_uniformity: -0.0099275
  train_rankme: 9.05899
  train_alpha_req: 1.51268
  test_nc1: 6.59931
  test_intra_var: 21349.6
  test_inter_var: 2870.87
  test_alignment: 0.00447186
  test_vars: 7.43663
  test_nc1norm: 2.9513
  test_rank: 5.0
  test_rank_Z: 5.0
  test_uniformity: -0.0101936
  test_rankme: 4.60497
  test_alpha_req: 1.64927
selection:
  evidence: -0.0359501
  logme: -0.00948605
  tse: 4.54813
  tse_e: 1.07991
  tse_ema: 3.89134
notes:
- The classes are imbalanced, from 18 to 566 training images, so this error mostly describes the common ones. With
  every class counting equally it is 83.3%. If every class matters, pass --metric balanced.
provenance:
  riskzoo_version: 0.3.0
  settings: 72ae26890ef80883e65500471f13acc9
  data_fingerprint: b2bc909514be04932f9374b7c04d31a2
  weights_digest: 16c5e7a607f791758e41c77aca87c765dc5b61840eba25aca69523d158aca826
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
  z_dim: 2048
  estimator: curve
  metric: error
  backend: openvino
  reading: {}
