schema: 2
encoder: sup_rn50_a1
dataset: brain-mri
approx: null
usability:
  value: 16.578
  low: 9.04194
  high: 25.6855
probe_gen:
  value: 8.11479
  low: -0.992789
  high: 15.6508
enc_gen:
  value: 30.9739
  low: 16.1558
  high: 43.6439
risk:
  value: 55.6667
  low: 45.8947
  high: 65.019
floor:
  value: 16.578
  low: 9.04194
  high: 25.6855
baseline: 81.3333
knn: 59.6667
advice: 'The test images are shifted: they differ from the training images, which costs 31.0 points (16 to 44).
  Label images like the test images and train on them too; more of the present kind will not close that gap.'
few_shot:
  train-nperclass-30_test:
    error: 56.9333
    spread: 3.72976
    n_labels: 120
    n_draws: 5
    penalty: 0.0804167
  train-balsbst-ntrain0.01_test:
    error: 68.4
    spread: 8.13224
    n_labels: 5
    n_draws: 5
    penalty: 0.1
  train-nperclass-5_test:
    error: 62.6
    spread: 5.45894
    n_labels: 20
    n_draws: 5
    penalty: 0.008
  train-nperclass-3_test:
    error: 62.4667
    spread: 4.79351
    n_labels: 12
    n_draws: 5
    penalty: 0.75
statistics:
  train_nc1: 3.61619
  train_intra_var: 14.6631
  train_inter_var: 1.37897
  train_alignment: 0.660353
  train_vars: 10.6333
  train_nc1norm: 0.187743
  train_rank: 371.0
  train_rank_Z: 347.0
  train_uniformity: -1.3422
  train_rankme: 306.288
  train_alpha_req: 1.12053
  test_nc1: 3.60625
  test_intra_var: 16.1078
  test_inter_var: 1.97686
  test_alignment: 0.689487
  test_vars: 8.1482
  test_nc1norm: 0.250049
  test_rank: 208.0
  test_rank_Z: 220.0
  test_uniformity: -1.46438
  test_rankme: 142.475
  test_alpha_req: 1.15342
selection:
  evidence: -0.157952
  logme: -0.04363
  tse: 1.67436
  tse_e: 0.213978
  tse_ema: 1.35853
notes: []
provenance:
  riskzoo_version: 0.3.0
  settings: ad5d5290cecd1898d134464e923daffb
  data_fingerprint: 7d4d084610e2edd2ddc91ffee707e1b6
  weights_digest: e0f8e9eb281b0f075c1781a3de1b30188128bf02291fbdcb59d6b0a2b36f58c3
  readout: avgpool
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
  z_dim: 2048
  estimator: curve
  metric: error
  backend: openvino
  reading: {}
