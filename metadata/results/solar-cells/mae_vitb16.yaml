schema: 2
encoder: mae_vitb16
dataset: solar-cells
approx: null
usability:
  value: 32.375
  low: 23.6433
  high: 42.535
probe_gen:
  value: 0.0
  low: -10.16
  high: 8.73168
enc_gen:
  value: -7.375
  low: -21.3119
  high: 5.06878
risk:
  value: 25.0
  low: 19.4488
  high: 31.5157
floor:
  value: 32.375
  low: 23.6433
  high: 42.535
baseline: 42.5
knn: 30.0
advice: Try a better classifier on the same encoder, one that also learns where in the picture to look. Ten times
  the labels would gain less than a point.
few_shot:
  train-nperclass-30_test:
    error: 49.0
    spread: 5.0
    n_labels: 120
    n_draws: 5
    penalty: 0.75
  train-balsbst-ntrain0.01_test:
    error: 71.6
    spread: 7.05691
    n_labels: 8
    n_draws: 5
    penalty: 6.875
  train-nperclass-5_test:
    error: 56.6
    spread: 6.74907
    n_labels: 20
    n_draws: 5
    penalty: 8.5
  train-nperclass-3_test:
    error: 61.2
    spread: 7.37902
    n_labels: 12
    n_draws: 5
    penalty: 0.237171
statistics:
  train_nc1: 22.2707
  train_intra_var: 3.15636
  train_inter_var: 0.256569
  train_alignment: 0.059715
  train_vars: 12.3022
  train_nc1norm: 3.24852
  train_rank: 47.0
  train_rank_Z: 30.0
  train_uniformity: -0.134828
  train_rankme: 53.5167
  train_alpha_req: 1.72126
  test_nc1: 7.92403
  test_intra_var: 3.16681
  test_inter_var: 0.471003
  test_alignment: 0.0613021
  test_vars: 6.72355
  test_nc1norm: 1.2529
  test_rank: 40.0
  test_rank_Z: 29.0
  test_uniformity: -0.143013
  test_rankme: 25.8809
  test_alpha_req: 1.75166
selection:
  evidence: -0.202444
  logme: -0.23827
  tse: 2.94309
  tse_e: 0.664298
  tse_ema: 2.5014
notes:
- The classes are imbalanced, from 32 to 460 training images, so this error mostly describes the common ones. With
  every class counting equally it is 57.9%. If every class matters, pass --metric balanced.
provenance:
  riskzoo_version: 0.3.0
  settings: 2b2f68c94728d0226003ae21b16127c1
  data_fingerprint: 6395f1f113979b184f8fef81f87221c4
  weights_digest: 8bd9dedf5a96c9f39229947bf18d66679420f96e4956dfad5bb61d94fb389085
  readout: cls
  image_size: 224
  precision: fp32
  seed: 0
  penalties:
    test: 0.8
  converged: true
  n_train: 800
  n_test: 200
  n_classes: 4
  n_fit: 800
  z_dim: 768
  estimator: curve
  metric: error
  backend: openvino
  reading: {}
