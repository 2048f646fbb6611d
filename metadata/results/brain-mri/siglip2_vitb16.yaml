schema: 2
encoder: siglip2_vitb16
dataset: brain-mri
approx: null
usability:
  value: 10.2967
  low: 5.42738
  high: 16.688
probe_gen:
  value: 4.61364
  low: -1.77774
  high: 9.48292
enc_gen:
  value: 30.7564
  low: 20.0689
  high: 39.9073
risk:
  value: 45.6667
  low: 38.563
  high: 52.9511
floor:
  value: 10.2967
  low: 5.42738
  high: 16.688
baseline: 81.3333
knn: 51.0
advice: 'The test images are shifted: they differ from the training images, which costs 30.8 points (20 to 40).
  Label images like the test images and train on them too; more of the present kind will not close that gap.'
few_shot:
  train-nperclass-30_test:
    error: 54.4667
    spread: 2.11608
    n_labels: 120
    n_draws: 5
    penalty: 0.2543
  train-balsbst-ntrain0.01_test:
    error: 64.2667
    spread: 10.2345
    n_labels: 5
    n_draws: 5
    penalty: 0.1
  train-nperclass-5_test:
    error: 55.4
    spread: 2.63944
    n_labels: 20
    n_draws: 5
    penalty: 0.000252982
  train-nperclass-3_test:
    error: 58.1333
    spread: 6.2254
    n_labels: 12
    n_draws: 5
    penalty: 0.75
statistics:
  train_nc1: 4.43295
  train_intra_var: 8.54767
  train_inter_var: 1.88253
  train_alignment: 0.105475
  train_vars: 4.54053
  train_nc1norm: 0.522428
  train_rank: 72.0
  train_rank_Z: 66.0
  train_uniformity: -0.227472
  train_rankme: 99.7087
  train_alpha_req: 1.33146
  test_nc1: 3.98737
  test_intra_var: 11.4959
  test_inter_var: 2.20677
  test_alignment: 0.138549
  test_vars: 5.20938
  test_nc1norm: 0.494572
  test_rank: 65.0
  test_rank_Z: 78.0
  test_uniformity: -0.32028
  test_rankme: 65.6875
  test_alpha_req: 1.41186
selection:
  evidence: -0.0343797
  logme: -0.0140779
  tse: 1.38307
  tse_e: 0.219639
  tse_ema: 1.13847
notes: []
provenance:
  riskzoo_version: 0.3.0
  settings: f75a9244c00e3836f66cc7bdbb7b6691
  data_fingerprint: 7d4d084610e2edd2ddc91ffee707e1b6
  weights_digest: c67e4a7030a6c7e8c7351a4bf4972821f3f651ae1cca8673a72c70584a2ef806
  readout: attnpool
  image_size: 224
  precision: fp32
  seed: 0
  penalties:
    test: 0.0252982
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
