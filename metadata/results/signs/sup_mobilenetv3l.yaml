schema: 2
encoder: sup_mobilenetv3l
dataset: signs
approx: null
usability:
  value: 2.9861
  low: 0.985723
  high: 5.33919
probe_gen:
  value: 4.10819
  low: 1.7551
  high: 6.10856
enc_gen:
  value: 0.787487
  low: -3.19554
  high: 5.84127
risk:
  value: 7.88177
  low: 4.85349
  high: 12.5503
floor:
  value: 2.9861
  low: 0.985723
  high: 5.33919
baseline: 90.1478
knn: 20.197
advice: Label more images. Ten times the labels would take the error from 7.9% to about 5.2%. With unlimited labels,
  about 3% would remain (1 to 5).
few_shot:
  train-nperclass-30_test:
    error: 14.0887
    spread: 2.24665
    n_labels: 300
    n_draws: 5
    penalty: 0.081
  train-nperclass-5_test:
    error: 35.7635
    spread: 2.30002
    n_labels: 50
    n_draws: 5
    penalty: 0.08
  train-nperclass-3_test:
    error: 41.3793
    spread: 2.93507
    n_labels: 30
    n_draws: 5
    penalty: 0.210819
statistics:
  train_nc1: 14.6879
  train_intra_var: 45.5687
  train_inter_var: 18.494
  train_alignment: 0.43718
  train_vars: 2.46397
  train_nc1norm: 1.42661
  train_rank: 106.0
  train_rank_Z: 244.0
  train_uniformity: -1.10946
  train_rankme: 297.192
  train_alpha_req: 1.20827
  test_nc1: 15.9764
  test_intra_var: 47.3924
  test_inter_var: 17.915
  test_alignment: 0.456539
  test_vars: 2.6454
  test_nc1norm: 1.55177
  test_rank: 106.0
  test_rank_Z: 178.0
  test_uniformity: -1.14051
  test_rankme: 106.462
  test_alpha_req: 1.3065
selection:
  evidence: 0.264077
  logme: 0.294046
  tse: 2.45431
  tse_e: 0.313643
  tse_ema: 1.98795
notes: []
provenance:
  riskzoo_version: 0.3.0
  settings: a6221ef178e25c3bfefbaf6f219415f3
  data_fingerprint: 111b10815a0b03777312b95df7542873
  weights_digest: b64202966d9394ccfc285afcbe4a887ec14593d58c83b613e3234426bdc3048c
  readout: pooled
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
  z_dim: 1280
  estimator: curve
  metric: error
  backend: openvino
  reading: {}
