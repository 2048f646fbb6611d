schema: 2
encoder: dinov2_vits14
dataset: signs
approx: null
usability:
  value: 5.18415
  low: 2.44699
  high: 8.24696
probe_gen:
  value: 6.09205
  low: 3.02924
  high: 8.82921
enc_gen:
  value: -0.438762
  low: -5.34568
  high: 5.47554
risk:
  value: 10.8374
  low: 7.11544
  high: 16.1675
floor:
  value: 5.18415
  low: 2.44699
  high: 8.24696
baseline: 90.1478
knn: 32.5123
advice: Label more images. Ten times the labels would take the error from 10.8% to about 6.9%. With unlimited labels,
  about 5% would remain (2 to 8).
few_shot:
  train-nperclass-30_test:
    error: 18.4236
    spread: 1.95809
    n_labels: 300
    n_draws: 5
    penalty: 0.0256144
  train-nperclass-5_test:
    error: 39.0148
    spread: 5.01641
    n_labels: 50
    n_draws: 5
    penalty: 0.0252982
  train-nperclass-3_test:
    error: 47.9803
    spread: 2.73388
    n_labels: 30
    n_draws: 5
    penalty: 0.0666667
statistics:
  train_nc1: 7.77578
  train_intra_var: 235.841
  train_inter_var: 114.687
  train_alignment: 0.21417
  train_vars: 2.05639
  train_nc1norm: 1.06809
  train_rank: 53.0
  train_rank_Z: 109.0
  train_uniformity: -0.53914
  train_rankme: 112.545
  train_alpha_req: 1.38993
  test_nc1: 18.8163
  test_intra_var: 249.574
  test_inter_var: 115.38
  test_alignment: 0.227258
  test_vars: 2.16306
  test_nc1norm: 2.56057
  test_rank: 54.0
  test_rank_Z: 94.0
  test_uniformity: -0.56396
  test_rankme: 65.7243
  test_alpha_req: 1.55071
selection:
  evidence: 0.195881
  logme: 0.236644
  tse: 2.99479
  tse_e: 0.447239
  tse_ema: 2.45575
notes: []
provenance:
  riskzoo_version: 0.3.0
  settings: 76b2ba79ea45a39745dfbbff006484a5
  data_fingerprint: 111b10815a0b03777312b95df7542873
  weights_digest: aac5d081f69de38ad7dfc612058ba3dd533b5b957a8b38e067125f46c50204f8
  readout: cls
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
  z_dim: 384
  estimator: curve
  metric: error
  backend: openvino
  reading: {}
