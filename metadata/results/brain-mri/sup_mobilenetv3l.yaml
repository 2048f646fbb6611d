schema: 2
encoder: sup_mobilenetv3l
dataset: brain-mri
approx: null
usability:
  value: 14.7049
  low: 8.05441
  high: 23.3182
probe_gen:
  value: 5.21774
  low: -3.39555
  high: 11.8682
enc_gen:
  value: 30.4107
  low: 16.1743
  high: 42.4347
risk:
  value: 50.3333
  low: 41.0523
  high: 59.5914
floor:
  value: 14.7049
  low: 8.05441
  high: 23.3182
baseline: 81.3333
knn: 57.0
advice: 'The test images are shifted: they differ from the training images, which costs 30.4 points (16 to 42).
  Label images like the test images and train on them too; more of the present kind will not close that gap.'
few_shot:
  train-nperclass-30_test:
    error: 56.2667
    spread: 4.48702
    n_labels: 120
    n_draws: 5
    penalty: 0.263523
  train-balsbst-ntrain0.01_test:
    error: 69.4667
    spread: 8.10898
    n_labels: 5
    n_draws: 5
    penalty: 0.1
  train-nperclass-5_test:
    error: 61.2667
    spread: 3.20069
    n_labels: 20
    n_draws: 5
    penalty: 0.008
  train-nperclass-3_test:
    error: 61.6
    spread: 6.48245
    n_labels: 12
    n_draws: 5
    penalty: 0.210819
statistics:
  train_nc1: 2.57934
  train_intra_var: 149.108
  train_inter_var: 17.5147
  train_alignment: 0.905786
  train_vars: 8.51333
  train_nc1norm: 0.197247
  train_rank: 171.0
  train_rank_Z: 383.0
  train_uniformity: -1.80398
  train_rankme: 306.274
  train_alpha_req: 1.14041
  test_nc1: 2.84303
  test_intra_var: 149.424
  test_inter_var: 17.4904
  test_alignment: 0.983894
  test_vars: 8.54321
  test_nc1norm: 0.232133
  test_rank: 150.0
  test_rank_Z: 224.0
  test_uniformity: -2.06553
  test_rankme: 151.618
  test_alpha_req: 1.16983
selection:
  evidence: -0.0528851
  logme: 0.0610616
  tse: 1.44859
  tse_e: 0.210233
  tse_ema: 1.18496
notes: []
provenance:
  riskzoo_version: 0.3.0
  settings: a6221ef178e25c3bfefbaf6f219415f3
  data_fingerprint: 7d4d084610e2edd2ddc91ffee707e1b6
  weights_digest: b64202966d9394ccfc285afcbe4a887ec14593d58c83b613e3234426bdc3048c
  readout: pooled
  image_size: 224
  precision: fp32
  seed: 0
  penalties:
    test: 0.252982
  converged: true
  n_train: 591
  n_test: 300
  n_classes: 4
  n_fit: 591
  z_dim: 1280
  estimator: curve
  metric: error
  backend: openvino
  reading: {}
