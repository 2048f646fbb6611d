schema: 2
encoder: init_rn50
dataset: solar-cells
approx: null
usability:
  value: 30.7369
  low: 26.7995
  high: 34.87
probe_gen:
  value: 3.74276
  low: -0.390362
  high: 7.68019
enc_gen:
  value: 0.0203452
  low: -8.22607
  high: 8.60716
risk:
  value: 34.5
  low: 27.9546
  high: 41.6912
floor:
  value: 30.7369
  low: 26.7995
  high: 34.87
baseline: 42.5
knn: 38.5
advice: Try a better classifier on the same encoder, one that also learns where in the picture to look. Ten times
  the labels would take the error from 34.5% to about 32.1%. With unlimited labels, about 31% would remain (27 to
  35).
few_shot:
  train-nperclass-30_test:
    error: 61.9
    spread: 3.62974
    n_labels: 120
    n_draws: 5
    penalty: 0.75
  train-balsbst-ntrain0.01_test:
    error: 79.6
    spread: 6.43623
    n_labels: 8
    n_draws: 5
    penalty: 6.875
  train-nperclass-5_test:
    error: 66.2
    spread: 8.679
    n_labels: 20
    n_draws: 5
    penalty: 8.5
  train-nperclass-3_test:
    error: 63.5
    spread: 7.93725
    n_labels: 12
    n_draws: 5
    penalty: 0.861111
statistics:
  train_nc1: 6.36124
  train_intra_var: 26221.2
  train_inter_var: 3104.6
  train_alignment: 0.00215256
  train_vars: 8.44594
  train_nc1norm: 2.84483
  train_rank: 5.0
  train_rank_Z: 4.0
  train_uniformity: -0.0046501
  train_rankme: 5.59031
  train_alpha_req: 1.49921
  test_nc1: 9.43955
  test_intra_var: 30462.5
  test_inter_var: 2515.02
  test_alignment: 0.00261264
  test_vars: 12.1123
  test_nc1norm: 4.22149
  test_rank: 5.0
  test_rank_Z: 4.0
  test_uniformity: -0.00556625
  test_rankme: 3.5488
  test_alpha_req: 1.52102
selection:
  evidence: -0.262021
  logme: -0.3025
  tse: 4.61493
  tse_e: 1.12629
  tse_ema: 3.95867
notes:
- The classes are imbalanced, from 32 to 460 training images, so this error mostly describes the common ones. With
  every class counting equally it is 62.5%. If every class matters, pass --metric balanced.
provenance:
  riskzoo_version: 0.3.0
  settings: 72ae26890ef80883e65500471f13acc9
  data_fingerprint: 6395f1f113979b184f8fef81f87221c4
  weights_digest: 16c5e7a607f791758e41c77aca87c765dc5b61840eba25aca69523d158aca826
  readout: avgpool
  image_size: 224
  precision: fp32
  seed: 0
  penalties:
    test: 0.8
  converged: true
  n_train: 800
  n_test: 200
  n_classes: 4
  n_fit: 800
  z_dim: 2048
  estimator: curve
  metric: error
  backend: openvino
  reading: {}
