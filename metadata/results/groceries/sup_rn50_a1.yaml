schema: 2
encoder: sup_rn50_a1
dataset: groceries
approx: null
usability:
  value: 5.9977
  low: 1.41582
  high: 10.8368
probe_gen:
  value: 12.561
  low: 7.72192
  high: 17.1429
enc_gen:
  value: 21.1079
  low: 14.1295
  high: 27.9746
risk:
  value: 39.6667
  low: 34.0789
  high: 45.5377
floor:
  value: 5.9977
  low: 1.41582
  high: 10.8368
baseline: 97.3333
knn: 44.6667
advice: 'The test images are shifted: they differ from the training images, which costs 21.1 points (14 to 28).
  Label images like the test images and train on them too; more of the present kind will not close that gap.'
few_shot:
  train-nperclass-3_test:
    error: 51.8
    spread: 2.48998
    n_labels: 243
    n_draws: 5
    penalty: 0.000679012
statistics:
  train_nc1: 16.1241
  train_intra_var: 10.013
  train_inter_var: 15.1046
  train_alignment: 0.451364
  train_vars: 0.662912
  train_nc1norm: 1.03224
  train_rank: 244.0
  train_rank_Z: 484.0
  train_uniformity: -2.05874
  train_rankme: 381.273
  train_alpha_req: 1.08937
  test_nc1: 16.7046
  test_intra_var: 8.01174
  test_inter_var: 17.4539
  test_alignment: 0.360842
  test_vars: 0.459023
  test_nc1norm: 1.16387
  test_rank: 206.0
  test_rank_Z: 288.0
  test_uniformity: -2.06119
  test_rankme: 186.29
  test_alpha_req: 1.05151
selection:
  evidence: 1.04205
  logme: 1.08572
  tse: 8.91921
  tse_e: 1.1213
  tse_ema: 7.27596
notes: []
provenance:
  riskzoo_version: 0.3.0
  settings: ad5d5290cecd1898d134464e923daffb
  data_fingerprint: f993ae9825ae4b9262f0f75ca68a140e
  weights_digest: e0f8e9eb281b0f075c1781a3de1b30188128bf02291fbdcb59d6b0a2b36f58c3
  readout: avgpool
  image_size: 224
  precision: fp32
  seed: 0
  penalties:
    test: 0.000252982
  converged: true
  n_train: 699
  n_test: 300
  n_classes: 81
  n_fit: 699
  z_dim: 2048
  estimator: curve
  metric: error
  backend: openvino
  reading: {}
