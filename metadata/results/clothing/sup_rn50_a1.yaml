schema: 2
encoder: sup_rn50_a1
dataset: clothing
approx: null
usability:
  value: 7.83992
  low: 4.85599
  high: 11.1484
probe_gen:
  value: 6.2176
  low: 2.90909
  high: 9.20153
enc_gen:
  value: -0.057525
  low: -5.03113
  high: 5.24074
risk:
  value: 14.0
  low: 10.5046
  high: 18.4191
floor:
  value: 7.83992
  low: 4.85599
  high: 11.1484
baseline: 86.0
knn: 16.0
advice: Label more images. That is the surest gain. Ten times the labels would take the error from 14.0% to about
  10.0%. With unlimited labels, about 8% would remain (5 to 11).
few_shot:
  train-nperclass-5_test:
    error: 28.2
    spread: 2.85385
    n_labels: 50
    n_draws: 5
    penalty: 0.08
  train-nperclass-3_test:
    error: 33.1333
    spread: 5.69893
    n_labels: 30
    n_draws: 5
    penalty: 0.00666667
statistics:
  train_nc1: 7.2019
  train_intra_var: 19.0341
  train_inter_var: 6.37417
  train_alignment: 0.926411
  train_vars: 2.98613
  train_nc1norm: 0.37645
  train_rank: 366.0
  train_rank_Z: 499.0
  train_uniformity: -2.14085
  train_rankme: 391.299
  train_alpha_req: 1.09848
  test_nc1: 4.45747
  test_intra_var: 16.3403
  test_inter_var: 7.70063
  test_alignment: 0.791966
  test_vars: 2.12194
  test_nc1norm: 0.269779
  test_rank: 273.0
  test_rank_Z: 300.0
  test_uniformity: -2.13441
  test_rankme: 190.079
  test_alpha_req: 1.1237
selection:
  evidence: 0.360455
  logme: 0.409208
  tse: 2.5825
  tse_e: 0.30729
  tse_ema: 2.0828
notes:
- The classes are imbalanced, from 26 to 181 training images, so this error mostly describes the common ones. With
  every class counting equally it is 19.8%. If every class matters, pass --metric balanced.
provenance:
  riskzoo_version: 0.3.0
  settings: ad5d5290cecd1898d134464e923daffb
  data_fingerprint: aec2b7db16a6749d16642d26ad6e253f
  weights_digest: e0f8e9eb281b0f075c1781a3de1b30188128bf02291fbdcb59d6b0a2b36f58c3
  readout: avgpool
  image_size: 224
  precision: fp32
  seed: 0
  penalties:
    test: 0.0252982
  converged: true
  n_train: 700
  n_test: 300
  n_classes: 10
  n_fit: 700
  z_dim: 2048
  estimator: curve
  metric: error
  backend: openvino
  reading: {}
