schema: 2
encoder: mae_vitb16
dataset: signs
approx: null
usability:
  value: 1.81674
  low: 0.052137
  high: 3.97406
probe_gen:
  value: 3.57706
  low: 1.41975
  high: 5.34166
enc_gen:
  value: 3.47319
  low: -0.538213
  high: 8.52219
risk:
  value: 8.867
  low: 5.66293
  high: 13.6221
floor:
  value: 1.81674
  low: 0.052137
  high: 3.97406
baseline: 90.1478
knn: 23.6453
advice: Label more images. Ten times the labels would take the error from 8.9% to about 6.6%. With unlimited labels,
  about 2% would remain (0 to 4).
few_shot:
  train-nperclass-30_test:
    error: 15.3695
    spread: 2.32103
    n_labels: 300
    n_draws: 5
    penalty: 0.0251401
  train-nperclass-5_test:
    error: 34.9754
    spread: 3.48328
    n_labels: 50
    n_draws: 5
    penalty: 0.0008
  train-nperclass-3_test:
    error: 40.0
    spread: 2.47289
    n_labels: 30
    n_draws: 5
    penalty: 0.0666667
statistics:
  train_nc1: 24.5355
  train_intra_var: 1.4285
  train_inter_var: 0.481137
  train_alignment: 0.0234801
  train_vars: 2.96901
  train_nc1norm: 3.78591
  train_rank: 42.0
  train_rank_Z: 19.0
  train_uniformity: -0.0619743
  train_rankme: 43.4224
  train_alpha_req: 1.4777
  test_nc1: 29.5082
  test_intra_var: 1.58516
  test_inter_var: 0.513751
  test_alignment: 0.0261224
  test_vars: 3.08546
  test_nc1norm: 4.78685
  test_rank: 38.0
  test_rank_Z: 20.0
  test_uniformity: -0.0683315
  test_rankme: 20.4454
  test_alpha_req: 1.55565
selection:
  evidence: 0.283829
  logme: 0.327165
  tse: 2.478
  tse_e: 0.332271
  tse_ema: 2.01323
notes: []
provenance:
  riskzoo_version: 0.3.0
  settings: 2b2f68c94728d0226003ae21b16127c1
  data_fingerprint: 111b10815a0b03777312b95df7542873
  weights_digest: 8bd9dedf5a96c9f39229947bf18d66679420f96e4956dfad5bb61d94fb389085
  readout: cls
  image_size: 224
  precision: fp32
  seed: 0
  penalties:
    test: 0.0008
  converged: true
  n_train: 797
  n_test: 203
  n_classes: 10
  n_fit: 797
  z_dim: 768
  estimator: curve
  metric: error
  backend: openvino
  reading: {}
