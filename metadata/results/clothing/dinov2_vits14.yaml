schema: 2
encoder: dinov2_vits14
dataset: clothing
approx: null
usability:
  value: 4.89183
  low: 2.96763
  high: 7.24978
probe_gen:
  value: 2.68202
  low: 0.324064
  high: 4.60622
enc_gen:
  value: -0.573844
  low: -4.28205
  high: 3.50494
risk:
  value: 7.0
  low: 4.61119
  high: 10.4902
floor:
  value: 4.89183
  low: 2.96763
  high: 7.24978
baseline: 86.0
knn: 12.3333
advice: More labels would help a little. Ten times the labels would take the error from 7.0% to about 5.3%. With
  unlimited labels, about 5% would remain (3 to 7).
few_shot:
  train-nperclass-5_test:
    error: 14.6667
    spread: 1.63299
    n_labels: 50
    n_draws: 5
    penalty: 2.52982
  train-nperclass-3_test:
    error: 16.3333
    spread: 3.56682
    n_labels: 30
    n_draws: 5
    penalty: 2.10819
statistics:
  train_nc1: 5.19876
  train_intra_var: 905.528
  train_inter_var: 645.506
  train_alignment: 0.799076
  train_vars: 1.40282
  train_nc1norm: 0.536211
  train_rank: 94.0
  train_rank_Z: 305.0
  train_uniformity: -2.07283
  train_rankme: 206.473
  train_alpha_req: 1.17998
  test_nc1: 3.5063
  test_intra_var: 806.189
  test_inter_var: 748.785
  test_alignment: 0.713971
  test_vars: 1.07666
  test_nc1norm: 0.416121
  test_rank: 71.0
  test_rank_Z: 235.0
  test_uniformity: -2.22744
  test_rankme: 149.992
  test_alpha_req: 1.28191
selection:
  evidence: 0.56102
  logme: 0.557831
  tse: 1.34513
  tse_e: 0.167559
  tse_ema: 1.08313
notes: []
provenance:
  riskzoo_version: 0.3.0
  settings: 76b2ba79ea45a39745dfbbff006484a5
  data_fingerprint: aec2b7db16a6749d16642d26ad6e253f
  weights_digest: aac5d081f69de38ad7dfc612058ba3dd533b5b957a8b38e067125f46c50204f8
  readout: cls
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
  z_dim: 384
  estimator: curve
  metric: error
  backend: openvino
  reading: {}
