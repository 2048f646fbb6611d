schema: 2
encoder: mae_vitb16
dataset: brain-mri
approx: null
usability:
  value: 12.5159
  low: 5.51486
  high: 22.1123
probe_gen:
  value: 5.66724
  low: -3.92922
  high: 12.6682
enc_gen:
  value: 29.8169
  low: 15.5039
  high: 40.9491
risk:
  value: 48.0
  low: 40.3162
  high: 55.7796
floor:
  value: 12.5159
  low: 5.51486
  high: 22.1123
baseline: 81.3333
knn: 61.3333
advice: 'The test images are shifted: they differ from the training images, which costs 29.8 points (16 to 41).
  Label images like the test images and train on them too; more of the present kind will not close that gap.'
few_shot:
  train-nperclass-30_test:
    error: 56.0
    spread: 3.23179
    n_labels: 120
    n_draws: 5
    penalty: 0.2543
  train-balsbst-ntrain0.01_test:
    error: 70.2667
    spread: 7.22419
    n_labels: 5
    n_draws: 5
    penalty: 0.1
  train-nperclass-5_test:
    error: 62.2
    spread: 3.68631
    n_labels: 20
    n_draws: 5
    penalty: 0.08
  train-nperclass-3_test:
    error: 59.4667
    spread: 5.81951
    n_labels: 12
    n_draws: 5
    penalty: 0.237171
statistics:
  train_nc1: 5.19296
  train_intra_var: 1.62826
  train_inter_var: 0.321488
  train_alignment: 0.0285528
  train_vars: 5.06478
  train_nc1norm: 0.713308
  train_rank: 53.0
  train_rank_Z: 22.0
  train_uniformity: -0.0612526
  train_rankme: 44.1089
  train_alpha_req: 1.41286
  test_nc1: 6.149
  test_intra_var: 2.18984
  test_inter_var: 0.336143
  test_alignment: 0.0376234
  test_vars: 6.51462
  test_nc1norm: 0.75122
  test_rank: 67.0
  test_rank_Z: 30.0
  test_uniformity: -0.0856711
  test_rankme: 31.3871
  test_alpha_req: 1.51668
selection:
  evidence: -0.0208527
  logme: -0.00958906
  tse: 1.51352
  tse_e: 0.248534
  tse_ema: 1.2518
notes: []
provenance:
  riskzoo_version: 0.3.0
  settings: 2b2f68c94728d0226003ae21b16127c1
  data_fingerprint: 7d4d084610e2edd2ddc91ffee707e1b6
  weights_digest: 8bd9dedf5a96c9f39229947bf18d66679420f96e4956dfad5bb61d94fb389085
  readout: cls
  image_size: 224
  precision: fp32
  seed: 0
  penalties:
    test: 0.08
  converged: true
  n_train: 591
  n_test: 300
  n_classes: 4
  n_fit: 591
  z_dim: 768
  estimator: curve
  metric: error
  backend: openvino
  reading: {}
