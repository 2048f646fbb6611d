schema: 2
encoder: sup_rn50_a1
dataset: tiles
approx: null
usability:
  value: 27.7078
  low: 21.4417
  high: 34.9895
probe_gen:
  value: 0.0
  low: -7.28173
  high: 6.26613
enc_gen:
  value: 0.447531
  low: -14.2171
  high: 17.4115
risk:
  value: 28.1553
  low: 16.7435
  high: 43.2999
floor:
  value: 27.7078
  low: 21.4417
  high: 34.9895
baseline: 31.068
knn: 36.4078
advice: The classifier is no better than guessing, as far as these data can tell. The cause may be the encoder,
  wrong labels, or too few images.
few_shot:
  train-balsbst-ntrain0.01_test:
    error: 77.3786
    spread: 16.2262
    n_labels: 7
    n_draws: 5
    penalty: 8.57143
  train-nperclass-5_test:
    error: 65.2427
    spread: 8.13451
    n_labels: 30
    n_draws: 5
    penalty: 0.8
  train-nperclass-3_test:
    error: 69.1262
    spread: 12.2932
    n_labels: 18
    n_draws: 5
    penalty: 6.66667
statistics:
  train_nc1: 11.7773
  train_intra_var: 7.29117
  train_inter_var: 1.66076
  train_alignment: 0.409796
  train_vars: 4.39026
  train_nc1norm: 1.07066
  train_rank: 121.0
  train_rank_Z: 118.0
  train_uniformity: -0.678524
  train_rankme: 173.849
  train_alpha_req: 1.50755
  test_nc1: 4.59812
  test_intra_var: 3.8509
  test_inter_var: 3.56548
  test_alignment: 0.235205
  test_vars: 1.08005
  test_nc1norm: 0.44042
  test_rank: 109.0
  test_rank_Z: 83.0
  test_uniformity: -0.627992
  test_rankme: 63.8652
  test_alpha_req: 1.84319
selection:
  evidence: 0.00862007
  logme: 0.324963
  tse: 2.04387
  tse_e: 0.341685
  tse_ema: 1.6944
notes:
- The classes are imbalanced, from 18 to 566 training images, so this error mostly describes the common ones. With
  every class counting equally it is 76.9%. If every class matters, pass --metric balanced.
provenance:
  riskzoo_version: 0.3.0
  settings: ad5d5290cecd1898d134464e923daffb
  data_fingerprint: b2bc909514be04932f9374b7c04d31a2
  weights_digest: e0f8e9eb281b0f075c1781a3de1b30188128bf02291fbdcb59d6b0a2b36f58c3
  readout: avgpool
  image_size: 224
  precision: fp32
  seed: 0
  penalties:
    test: 0.8
  converged: true
  n_train: 794
  n_test: 206
  n_classes: 6
  n_fit: 794
  z_dim: 2048
  estimator: curve
  metric: error
  backend: openvino
  reading: {}
