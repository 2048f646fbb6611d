schema: 2
encoder: siglip2_vitb16
dataset: signs
approx: null
usability:
  value: 2.26438
  low: 0.626888
  high: 4.27985
probe_gen:
  value: 3.05871
  low: 1.04324
  high: 4.6962
enc_gen:
  value: 0.0956349
  low: -3.23074
  high: 4.51513
risk:
  value: 5.41872
  low: 3.02407
  high: 9.52338
floor:
  value: 2.26438
  low: 0.626888
  high: 4.27985
baseline: 90.1478
knn: 11.8227
advice: Label more images. Ten times the labels would take the error from 5.4% to about 3.4%. With unlimited labels,
  about 2% would remain (1 to 4).
few_shot:
  train-nperclass-30_test:
    error: 8.07882
    spread: 1.58097
    n_labels: 300
    n_draws: 5
    penalty: 0.00801667
  train-nperclass-5_test:
    error: 17.5369
    spread: 3.88819
    n_labels: 50
    n_draws: 5
    penalty: 0.0252982
  train-nperclass-3_test:
    error: 22.3645
    spread: 4.65511
    n_labels: 30
    n_draws: 5
    penalty: 2.10819
statistics:
  train_nc1: 5.88275
  train_intra_var: 7.26598
  train_inter_var: 6.50618
  train_alignment: 0.0901334
  train_vars: 1.11678
  train_nc1norm: 0.808058
  train_rank: 53.0
  train_rank_Z: 68.0
  train_uniformity: -0.331065
  train_rankme: 119.088
  train_alpha_req: 1.49247
  test_nc1: 7.29254
  test_intra_var: 7.73569
  test_inter_var: 6.69652
  test_alignment: 0.095819
  test_vars: 1.15518
  test_nc1norm: 0.974506
  test_rank: 56.0
  test_rank_Z: 69.0
  test_uniformity: -0.345991
  test_rankme: 54.6527
  test_alpha_req: 1.59396
selection:
  evidence: 0.571329
  logme: 0.601156
  tse: 1.55283
  tse_e: 0.194117
  tse_ema: 1.2526
notes: []
provenance:
  riskzoo_version: 0.3.0
  settings: f75a9244c00e3836f66cc7bdbb7b6691
  data_fingerprint: 111b10815a0b03777312b95df7542873
  weights_digest: c67e4a7030a6c7e8c7351a4bf4972821f3f651ae1cca8673a72c70584a2ef806
  readout: attnpool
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
  z_dim: 768
  estimator: curve
  metric: error
  backend: openvino
  reading: {}
