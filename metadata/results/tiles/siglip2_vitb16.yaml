schema: 2
encoder: siglip2_vitb16
dataset: tiles
approx: null
usability:
  value: 14.1882
  low: 8.77619
  high: 20.8252
probe_gen:
  value: 5.27937
  low: -1.35767
  high: 10.6913
enc_gen:
  value: 1.89169
  low: -10.5108
  high: 16.8658
risk:
  value: 21.3592
  low: 12.0578
  high: 34.9816
floor:
  value: 14.1882
  low: 8.77619
  high: 20.8252
baseline: 31.068
knn: 30.5825
advice: Try a better classifier on the same encoder, one that also learns where in the picture to look. Ten times
  the labels would take the error from 21.4% to about 18.0%. With unlimited labels, about 14% would remain (9 to
  21).
few_shot:
  train-balsbst-ntrain0.01_test:
    error: 67.0874
    spread: 20.6308
    n_labels: 7
    n_draws: 5
    penalty: 0.271052
  train-nperclass-5_test:
    error: 67.5728
    spread: 9.32746
    n_labels: 30
    n_draws: 5
    penalty: 0.8
  train-nperclass-3_test:
    error: 72.1359
    spread: 8.12726
    n_labels: 18
    n_draws: 5
    penalty: 0.722222
statistics:
  train_nc1: 8.92466
  train_intra_var: 12.8952
  train_inter_var: 2.53418
  train_alignment: 0.161963
  train_vars: 5.0885
  train_nc1norm: 1.01052
  train_rank: 78.0
  train_rank_Z: 73.0
  train_uniformity: -0.299836
  train_rankme: 119.595
  train_alpha_req: 1.4756
  test_nc1: 5.6428
  test_intra_var: 9.12526
  test_inter_var: 8.75396
  test_alignment: 0.11564
  test_vars: 1.04242
  test_nc1norm: 0.740936
  test_rank: 58.0
  test_rank_Z: 62.0
  test_uniformity: -0.320779
  test_rankme: 51.1572
  test_alpha_req: 1.69329
selection:
  evidence: 0.0462801
  logme: 0.343847
  tse: 1.74365
  tse_e: 0.294466
  tse_ema: 1.44486
notes:
- The classes are imbalanced, from 18 to 566 training images, so this error mostly describes the common ones. With
  every class counting equally it is 54.5%. If every class matters, pass --metric balanced.
provenance:
  riskzoo_version: 0.3.0
  settings: f75a9244c00e3836f66cc7bdbb7b6691
  data_fingerprint: b2bc909514be04932f9374b7c04d31a2
  weights_digest: c67e4a7030a6c7e8c7351a4bf4972821f3f651ae1cca8673a72c70584a2ef806
  readout: attnpool
  image_size: 224
  precision: fp32
  seed: 0
  penalties:
    test: 0.008
  converged: true
  n_train: 794
  n_test: 206
  n_classes: 6
  n_fit: 794
  z_dim: 768
  estimator: curve
  metric: error
  backend: openvino
  reading: {}
