schema: 2
encoder: init_rn50
dataset: clothing
approx: null
usability:
  value: 44.6419
  low: 39.6016
  high: 49.6152
probe_gen:
  value: 12.3403
  low: 7.36704
  high: 17.3806
enc_gen:
  value: 9.68445
  low: 2.49796
  high: 16.6223
risk:
  value: 66.6667
  low: 61.09
  high: 71.8129
floor:
  value: 44.6419
  low: 39.6016
  high: 49.6152
baseline: 86.0
knn: 71.0
advice: Try a better classifier on the same encoder, one that also learns where in the picture to look. Ten times
  the labels would take the error from 66.7% to about 58.7%. With unlimited labels, about 45% would remain (40 to
  50).
few_shot:
  train-nperclass-5_test:
    error: 87.0
    spread: 3.10018
    n_labels: 50
    n_draws: 5
    penalty: 8.0
  train-nperclass-3_test:
    error: 85.4
    spread: 3.03132
    n_labels: 30
    n_draws: 5
    penalty: 0.666667
statistics:
  train_nc1: 130.357
  train_intra_var: 16805.8
  train_inter_var: 384.496
  train_alignment: 0.00302443
  train_vars: 43.7087
  train_nc1norm: 46.0881
  train_rank: 8.0
  train_rank_Z: 5.0
  train_uniformity: -0.00645229
  train_rankme: 11.6651
  train_alpha_req: 1.35799
  test_nc1: 28.4688
  test_intra_var: 17110.4
  test_inter_var: 1167.48
  test_alignment: 0.00276585
  test_vars: 14.6559
  test_nc1norm: 10.7602
  test_rank: 7.0
  test_rank_Z: 5.0
  test_uniformity: -0.00613744
  test_rankme: 6.90531
  test_alpha_req: 1.3912
selection:
  evidence: -0.0887319
  logme: -0.0968718
  tse: 7.98624
  tse_e: 1.77907
  tse_ema: 6.79129
notes:
- The classes are imbalanced, from 26 to 181 training images, so this error mostly describes the common ones. With
  every class counting equally it is 73.2%. If every class matters, pass --metric balanced.
provenance:
  riskzoo_version: 0.3.0
  settings: 72ae26890ef80883e65500471f13acc9
  data_fingerprint: aec2b7db16a6749d16642d26ad6e253f
  weights_digest: 16c5e7a607f791758e41c77aca87c765dc5b61840eba25aca69523d158aca826
  readout: avgpool
  image_size: 224
  precision: fp32
  seed: 0
  penalties:
    test: 0.08
  converged: true
  n_train: 700
  n_test: 300
  n_classes: 10
  n_fit: 700
  z_dim: 2048
  estimator: curve
  metric: error
  backend: openvino
  reading: {}
