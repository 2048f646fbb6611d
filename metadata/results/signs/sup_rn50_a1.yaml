schema: 2
encoder: sup_rn50_a1
dataset: signs
approx: null
usability:
  value: 4.74208
  low: 1.80048
  high: 8.00176
probe_gen:
  value: 6.94582
  low: 3.68613
  high: 9.88742
enc_gen:
  value: 2.1052
  low: -3.20329
  high: 8.28672
risk:
  value: 13.7931
  low: 9.62346
  high: 19.3819
floor:
  value: 4.74208
  low: 1.80048
  high: 8.00176
baseline: 90.1478
knn: 21.1823
advice: Label more images. Ten times the labels would take the error from 13.8% to about 9.3%. With unlimited labels,
  about 5% would remain (2 to 8).
few_shot:
  train-nperclass-30_test:
    error: 20.2956
    spread: 0.73066
    n_labels: 300
    n_draws: 5
    penalty: 0.0253509
  train-nperclass-5_test:
    error: 43.6453
    spread: 2.62058
    n_labels: 50
    n_draws: 5
    penalty: 0.0252982
  train-nperclass-3_test:
    error: 49.7537
    spread: 4.33665
    n_labels: 30
    n_draws: 5
    penalty: 0.210819
statistics:
  train_nc1: 10.6977
  train_intra_var: 5.16683
  train_inter_var: 2.4161
  train_alignment: 0.251308
  train_vars: 2.1385
  train_nc1norm: 0.691974
  train_rank: 239.0
  train_rank_Z: 154.0
  train_uniformity: -0.666713
  train_rankme: 249.913
  train_alpha_req: 1.30031
  test_nc1: 18.3026
  test_intra_var: 5.46407
  test_inter_var: 2.24531
  test_alignment: 0.265765
  test_vars: 2.43354
  test_nc1norm: 1.44695
  test_rank: 160.0
  test_rank_Z: 136.0
  test_uniformity: -0.68295
  test_rankme: 87.2217
  test_alpha_req: 1.3245
selection:
  evidence: 0.177083
  logme: 0.252818
  tse: 3.34601
  tse_e: 0.452341
  tse_ema: 2.72658
notes: []
provenance:
  riskzoo_version: 0.3.0
  settings: ad5d5290cecd1898d134464e923daffb
  data_fingerprint: 111b10815a0b03777312b95df7542873
  weights_digest: e0f8e9eb281b0f075c1781a3de1b30188128bf02291fbdcb59d6b0a2b36f58c3
  readout: avgpool
  image_size: 224
  precision: fp32
  seed: 0
  penalties:
    test: 0.08
  converged: true
  n_train: 797
  n_test: 203
  n_classes: 10
  n_fit: 797
  z_dim: 2048
  estimator: curve
  metric: error
  backend: openvino
  reading: {}
