schema: 2
encoder: sup_mobilenetv4s
dataset: groceries
approx: null
usability:
  value: 6.3494
  low: 1.65334
  high: 11.3578
probe_gen:
  value: 12.3723
  low: 7.36393
  high: 17.0684
enc_gen:
  value: 13.2783
  low: 6.2096
  high: 20.3508
risk:
  value: 32.0
  low: 26.5867
  high: 37.9458
floor:
  value: 6.3494
  low: 1.65334
  high: 11.3578
baseline: 97.3333
knn: 43.0
advice: 'The test images are shifted: they differ from the training images, which costs 13.3 points (6 to 20). Label
  images like the test images and train on them too; more of the present kind will not close that gap.'
few_shot:
  train-nperclass-3_test:
    error: 43.4
    spread: 2.07364
    n_labels: 243
    n_draws: 5
    penalty: 0.00666667
statistics:
  train_nc1: 28.2897
  train_intra_var: 134.454
  train_inter_var: 138.73
  train_alignment: 0.628404
  train_vars: 0.969174
  train_nc1norm: 2.01046
  train_rank: 198.0
  train_rank_Z: 584.0
  train_uniformity: -2.39401
  train_rankme: 439.796
  train_alpha_req: 0.916104
  test_nc1: 25.9697
  test_intra_var: 106.628
  test_inter_var: 165.911
  test_alignment: 0.504478
  test_vars: 0.64268
  test_nc1norm: 1.89909
  test_rank: 187.0
  test_rank_Z: 298.0
  test_uniformity: -2.39435
  test_rankme: 214.576
  test_alpha_req: 0.861038
selection:
  evidence: 1.0032
  logme: 1.03972
  tse: 8.24995
  tse_e: 0.982607
  tse_ema: 6.70207
notes: []
provenance:
  riskzoo_version: 0.3.0
  settings: 638b377eb54e9749cf4caa4525a4b39a
  data_fingerprint: f993ae9825ae4b9262f0f75ca68a140e
  weights_digest: 8a656d5606878a50ddaf8192ba9126e349810b52c6e82205207340693388f14d
  readout: pooled
  image_size: 224
  precision: fp32
  seed: 0
  penalties:
    test: 2.52982e-05
  converged: true
  n_train: 699
  n_test: 300
  n_classes: 81
  n_fit: 699
  z_dim: 1280
  estimator: curve
  metric: error
  backend: openvino
  reading: {}
