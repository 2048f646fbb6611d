schema: 2
encoder: init_rn50
dataset: signs
approx: null
usability:
  value: 14.3876
  low: 9.66358
  high: 19.2573
probe_gen:
  value: 12.8611
  low: 7.9915
  high: 17.5852
enc_gen:
  value: 0.337441
  low: -6.73141
  high: 7.92163
risk:
  value: 27.5862
  low: 21.8572
  high: 34.1604
floor:
  value: 14.3876
  low: 9.66358
  high: 19.2573
baseline: 90.1478
knn: 57.1429
advice: Label more images. That is the surest gain. Ten times the labels would take the error from 27.6% to about
  19.3%. With unlimited labels, about 14% would remain (10 to 19).
few_shot:
  train-nperclass-30_test:
    error: 38.8177
    spread: 2.52147
    n_labels: 300
    n_draws: 5
    penalty: 0.0008
  train-nperclass-5_test:
    error: 66.6995
    spread: 6.17829
    n_labels: 50
    n_draws: 5
    penalty: 0.08
  train-nperclass-3_test:
    error: 73.6946
    spread: 2.24665
    n_labels: 30
    n_draws: 5
    penalty: 0.666667
statistics:
  train_nc1: 269.992
  train_intra_var: 6576.27
  train_inter_var: 63.343
  train_alignment: 0.000839661
  train_vars: 103.82
  train_nc1norm: 95.4567
  train_rank: 8.0
  train_rank_Z: 1.0
  train_uniformity: -0.00185372
  train_rankme: 7.03091
  train_alpha_req: 1.14844
  test_nc1: 12.2067
  test_intra_var: 6742.36
  test_inter_var: 606.347
  test_alignment: 0.000807112
  test_vars: 11.1196
  test_nc1norm: 4.31573
  test_rank: 8.0
  test_rank_Z: 1.0
  test_uniformity: -0.00183876
  test_rankme: 3.57793
  test_alpha_req: 1.14586
selection:
  evidence: -0.0482283
  logme: -0.026872
  tse: 6.79955
  tse_e: 1.38533
  tse_ema: 5.72809
notes: []
provenance:
  riskzoo_version: 0.3.0
  settings: 72ae26890ef80883e65500471f13acc9
  data_fingerprint: 111b10815a0b03777312b95df7542873
  weights_digest: 16c5e7a607f791758e41c77aca87c765dc5b61840eba25aca69523d158aca826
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
  z_dim: 2048
  estimator: curve
  metric: error
  backend: openvino
  reading: {}
