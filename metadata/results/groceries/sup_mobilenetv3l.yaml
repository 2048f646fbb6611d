schema: 2
encoder: sup_mobilenetv3l
dataset: groceries
approx: null
usability:
  value: 3.50664
  low: 0.166689
  high: 7.2663
probe_gen:
  value: 7.95624
  low: 4.19658
  high: 11.2962
enc_gen:
  value: 16.5371
  low: 10.1316
  high: 23.0516
risk:
  value: 28.0
  low: 22.8455
  high: 33.8079
floor:
  value: 3.50664
  low: 0.166689
  high: 7.2663
baseline: 97.3333
knn: 37.3333
advice: 'The test images are shifted: they differ from the training images, which costs 16.5 points (10 to 23).
  Label images like the test images and train on them too; more of the present kind will not close that gap.'
few_shot:
  train-nperclass-3_test:
    error: 40.4667
    spread: 2.26814
    n_labels: 243
    n_draws: 5
    penalty: 0.00679012
statistics:
  train_nc1: 29.1809
  train_intra_var: 112.537
  train_inter_var: 126.097
  train_alignment: 0.762187
  train_vars: 0.892463
  train_nc1norm: 2.1872
  train_rank: 178.0
  train_rank_Z: 652.0
  train_uniformity: -3.03367
  train_rankme: 443.034
  train_alpha_req: 0.928405
  test_nc1: 26.8576
  test_intra_var: 88.516
  test_inter_var: 149.044
  test_alignment: 0.606792
  test_vars: 0.593893
  test_nc1norm: 2.07211
  test_rank: 168.0
  test_rank_Z: 298.0
  test_uniformity: -3.01455
  test_rankme: 218.839
  test_alpha_req: 0.915657
selection:
  evidence: 1.035
  logme: 1.0795
  tse: 7.50043
  tse_e: 0.792507
  tse_ema: 6.04754
notes: []
provenance:
  riskzoo_version: 0.3.0
  settings: a6221ef178e25c3bfefbaf6f219415f3
  data_fingerprint: f993ae9825ae4b9262f0f75ca68a140e
  weights_digest: b64202966d9394ccfc285afcbe4a887ec14593d58c83b613e3234426bdc3048c
  readout: pooled
  image_size: 224
  precision: fp32
  seed: 0
  penalties:
    test: 8.0e-06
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
