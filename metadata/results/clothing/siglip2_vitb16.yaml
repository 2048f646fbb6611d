schema: 2
encoder: siglip2_vitb16
dataset: clothing
approx: null
usability:
  value: 2.11261
  low: 0.912554
  high: 3.80517
probe_gen:
  value: 1.31945
  low: -0.373112
  high: 2.5195
enc_gen:
  value: -1.09872
  low: -3.54294
  high: 1.66603
risk:
  value: 2.33333
  low: 1.13002
  high: 4.75636
floor:
  value: 2.11261
  low: 0.912554
  high: 3.80517
baseline: 86.0
knn: 11.0
advice: These images are too few to tell what would help, so label more. With unlimited labels, about 2% would remain
  (1 to 4).
few_shot:
  train-nperclass-5_test:
    error: 8.86667
    spread: 3.61017
    n_labels: 50
    n_draws: 5
    penalty: 0.008
  train-nperclass-3_test:
    error: 18.1333
    spread: 7.52994
    n_labels: 30
    n_draws: 5
    penalty: 6.66667
statistics:
  train_nc1: 2.80127
  train_intra_var: 41.0666
  train_inter_var: 11.7669
  train_alignment: 0.583654
  train_vars: 3.49003
  train_nc1norm: 0.170165
  train_rank: 271.0
  train_rank_Z: 336.0
  train_uniformity: -1.39313
  train_rankme: 315.683
  train_alpha_req: 1.02851
  test_nc1: 2.5516
  test_intra_var: 36.5692
  test_inter_var: 14.2633
  test_alignment: 0.509478
  test_vars: 2.56386
  test_nc1norm: 0.189659
  test_rank: 181.0
  test_rank_Z: 238.0
  test_uniformity: -1.38326
  test_rankme: 171.057
  test_alpha_req: 1.05044
selection:
  evidence: 0.682333
  logme: 0.700619
  tse: 1.25573
  tse_e: 0.100465
  tse_ema: 0.982432
notes: []
provenance:
  riskzoo_version: 0.3.0
  settings: f75a9244c00e3836f66cc7bdbb7b6691
  data_fingerprint: aec2b7db16a6749d16642d26ad6e253f
  weights_digest: c67e4a7030a6c7e8c7351a4bf4972821f3f651ae1cca8673a72c70584a2ef806
  readout: attnpool
  image_size: 224
  precision: fp32
  seed: 0
  penalties:
    test: 0.008
  converged: true
  n_train: 700
  n_test: 300
  n_classes: 10
  n_fit: 700
  z_dim: 768
  estimator: curve
  metric: error
  backend: openvino
  reading: {}
