schema: 2
encoder: sup_mobilenetv3l
dataset: clothing
approx: null
usability:
  value: 7.52863
  low: 4.73799
  high: 10.6634
probe_gen:
  value: 5.46548
  low: 2.33076
  high: 8.25612
enc_gen:
  value: 0.672553
  low: -4.2034
  high: 5.88013
risk:
  value: 13.6667
  low: 10.2145
  high: 18.0511
floor:
  value: 7.52863
  low: 4.73799
  high: 10.6634
baseline: 86.0
knn: 19.6667
advice: Label more images. That is the surest gain. Ten times the labels would take the error from 13.7% to about
  10.1%. With unlimited labels, about 8% would remain (5 to 11).
few_shot:
  train-nperclass-5_test:
    error: 28.2
    spread: 3.28803
    n_labels: 50
    n_draws: 5
    penalty: 8.0
  train-nperclass-3_test:
    error: 32.0
    spread: 4.28823
    n_labels: 30
    n_draws: 5
    penalty: 6.66667
statistics:
  train_nc1: 6.99557
  train_intra_var: 170.735
  train_inter_var: 34.0085
  train_alignment: 1.41639
  train_vars: 5.02035
  train_nc1norm: 0.401885
  train_rank: 303.0
  train_rank_Z: 677.0
  train_uniformity: -3.11208
  train_rankme: 478.096
  train_alpha_req: 0.900765
  test_nc1: 4.10086
  test_intra_var: 156.025
  test_inter_var: 47.3659
  test_alignment: 1.25423
  test_vars: 3.29403
  test_nc1norm: 0.281648
  test_rank: 212.0
  test_rank_Z: 300.0
  test_uniformity: -3.0933
  test_rankme: 230.397
  test_alpha_req: 0.83887
selection:
  evidence: 0.322648
  logme: 0.303364
  tse: 2.20432
  tse_e: 0.256574
  tse_ema: 1.77354
notes: []
provenance:
  riskzoo_version: 0.3.0
  settings: a6221ef178e25c3bfefbaf6f219415f3
  data_fingerprint: aec2b7db16a6749d16642d26ad6e253f
  weights_digest: b64202966d9394ccfc285afcbe4a887ec14593d58c83b613e3234426bdc3048c
  readout: pooled
  image_size: 224
  precision: fp32
  seed: 0
  penalties:
    test: 0.08
  converged: true
  n_train: 700
  n_test: 300
  n_classes: 10
  n_fit: 700
  z_dim: 1280
  estimator: curve
  metric: error
  backend: openvino
  reading: {}
