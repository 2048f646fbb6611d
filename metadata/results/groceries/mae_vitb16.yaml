schema: 2
encoder: mae_vitb16
dataset: groceries
approx: null
usability:
  value: 6.62218
  low: 1.38182
  high: 12.0808
probe_gen:
  value: 14.9723
  low: 9.51362
  high: 20.2126
enc_gen:
  value: 27.7389
  low: 20.2468
  high: 34.9277
risk:
  value: 49.3333
  low: 43.2767
  high: 55.4096
floor:
  value: 6.62218
  low: 1.38182
  high: 12.0808
baseline: 97.3333
knn: 72.3333
advice: 'The test images are shifted: they differ from the training images, which costs 27.7 points (20 to 35).
  Label images like the test images and train on them too; more of the present kind will not close that gap.'
few_shot:
  train-nperclass-3_test:
    error: 69.0667
    spread: 3.34498
    n_labels: 243
    n_draws: 5
    penalty: 0.00214723
statistics:
  train_nc1: 27.8278
  train_intra_var: 2.04017
  train_inter_var: 2.58082
  train_alignment: 0.0316386
  train_vars: 0.790512
  train_nc1norm: 3.62287
  train_rank: 59.0
  train_rank_Z: 44.0
  train_uniformity: -0.144041
  train_rankme: 87.256
  train_alpha_req: 1.50208
  test_nc1: 28.7893
  test_intra_var: 1.73232
  test_inter_var: 2.90315
  test_alignment: 0.0267187
  test_vars: 0.596704
  test_nc1norm: 3.74805
  test_rank: 59.0
  test_rank_Z: 46.0
  test_uniformity: -0.145583
  test_rankme: 52.3077
  test_alpha_req: 1.48647
selection:
  evidence: 0.888543
  logme: 0.910078
  tse: 9.40211
  tse_e: 1.41859
  tse_ema: 7.75254
notes:
- The classes are imbalanced, from 4 to 19 training images, so this error mostly describes the common ones. With
  every class counting equally it is 54.8%. If every class matters, pass --metric balanced.
provenance:
  riskzoo_version: 0.3.0
  settings: 2b2f68c94728d0226003ae21b16127c1
  data_fingerprint: f993ae9825ae4b9262f0f75ca68a140e
  weights_digest: 8bd9dedf5a96c9f39229947bf18d66679420f96e4956dfad5bb61d94fb389085
  readout: cls
  image_size: 224
  precision: fp32
  seed: 0
  penalties:
    test: 8.0e-07
  converged: true
  n_train: 699
  n_test: 300
  n_classes: 81
  n_fit: 699
  z_dim: 768
  estimator: curve
  metric: error
  backend: openvino
  reading: {}
