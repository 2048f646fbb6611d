schema: 2
encoder: siglip2_vitb16
dataset: groceries
approx: null
usability:
  value: 3.35565
  low: 0.905434
  high: 6.20292
probe_gen:
  value: 5.24614
  low: 2.39887
  high: 7.69636
enc_gen:
  value: 3.06488
  low: -1.37684
  high: 7.87733
risk:
  value: 11.6667
  low: 8.45716
  high: 15.8829
floor:
  value: 3.35565
  low: 0.905434
  high: 6.20292
baseline: 97.3333
knn: 22.3333
advice: Label more images. Ten times the labels would take the error from 11.7% to about 8.3%. With unlimited labels,
  about 3% would remain (1 to 6).
few_shot:
  train-nperclass-3_test:
    error: 20.8
    spread: 1.12052
    n_labels: 243
    n_draws: 5
    penalty: 0.0214723
statistics:
  train_nc1: 13.1039
  train_intra_var: 11.4092
  train_inter_var: 29.7643
  train_alignment: 0.166786
  train_vars: 0.383318
  train_nc1norm: 1.47431
  train_rank: 79.0
  train_rank_Z: 208.0
  train_uniformity: -1.06721
  train_rankme: 229.97
  train_alpha_req: 1.33858
  test_nc1: 13.5799
  test_intra_var: 9.40472
  test_inter_var: 31.429
  test_alignment: 0.136652
  test_vars: 0.299237
  test_nc1norm: 1.50888
  test_rank: 81.0
  test_rank_Z: 184.0
  test_uniformity: -1.06725
  test_rankme: 136.578
  test_alpha_req: 1.32315
selection:
  evidence: 1.16405
  logme: 1.20439
  tse: 6.00935
  tse_e: 0.564427
  tse_ema: 4.79273
notes: []
provenance:
  riskzoo_version: 0.3.0
  settings: f75a9244c00e3836f66cc7bdbb7b6691
  data_fingerprint: f993ae9825ae4b9262f0f75ca68a140e
  weights_digest: c67e4a7030a6c7e8c7351a4bf4972821f3f651ae1cca8673a72c70584a2ef806
  readout: attnpool
  image_size: 224
  precision: fp32
  seed: 0
  penalties:
    test: 0.0008
  converged: true
  n_train: 699
  n_test: 300
  n_classes: 81
  n_fit: 699
  z_dim: 768
  estimator: curve
  metric: error
  backend: openvino
  reading: {}
