# Errors in percent, in the order of `datasets`, which gives each one's kind. Only encoders whose weights are
# known to be the zoo's are kept, under the read-out that was probed.
schema: 1
title: MIEB
credit: Xiao et al. 2025 (CC0-1.0)
address: https://github.com/embeddings-benchmark/results
protocol: >-
  Logistic regression on 16 labels a class, as the mean of five draws.
datasets:
  Birdsnap: fine-grained
  CIFAR-10: everyday
  CIFAR-100: everyday
  Caltech-101: everyday
  Country-211: scenes
  DTD: textures
  EuroSAT: aerial
  FER2013: faces
  FGVC Aircraft: fine-grained
  Flowers: fine-grained
  Food-101: fine-grained
  GTSRB: shapes
  ImageNet: everyday
  MNIST: shapes
  PCAM: medical
  Pets: fine-grained
  RESISC45: aerial
  STL-10: everyday
  SUN397: scenes
  Stanford Cars: fine-grained
  UCF101: scenes
errors:
  linear:
    "clip_vitb16:proj": [42.71, 8.40, 28.76, 6.53, 81.31, 30.49, 25.79, 54.37, 53.99, 2.72, 13.53, 27.31, 32.47, 8.86, 29.41, 13.98, 13.49, 1.35, 27.87, 19.42, 18.06]
    "clip_vitb32:proj": [52.91, 10.15, 32.59, 8.49, 85.27, 33.39, 32.77, 57.12, 61.87, 5.18, 20.55, 29.88, 38.84, 10.53, 29.04, 19.49, 17.18, 2.27, 30.47, 26.22, 21.22]
    "clip_vitl14:proj": [32.42, 3.85, 20.01, 5.68, 73.03, 27.22, 19.46, 52.89, 43.81, 1.08, 8.01, 16.41, 24.90, 6.30, 25.25, 8.06, 10.36, 0.61, 23.92, 12.57, 12.22]
    "datacomp_vitb32:proj": [47.87, 4.14, 19.16, 5.23, 86.83, 25.81, 10.93, 67.25, 50.73, 2.25, 18.49, 18.59, 35.06, 4.45, 30.08, 15.03, 15.15, 2.33, 29.49, 11.88, 21.10]
    "dinov2_vitb14": [22.75, 3.55, 15.51, 10.55, 89.27, 24.07, 18.34, 60.06, 37.26, 0.43, 15.56, 46.52, 24.08, 13.29, 27.27, 5.88, 18.70, 2.28, 28.97, 21.47, 14.49]
    "dinov2_vitg14": [18.12, 1.47, 10.37, 10.86, 86.47, 23.92, 15.47, 58.94, 29.63, 0.29, 11.90, 44.86, 21.30, 14.18, 25.83, 5.07, 13.70, 2.16, 27.69, 16.82, 10.81]
    "dinov2_vitl14": [18.95, 2.05, 11.17, 10.42, 87.27, 23.55, 19.77, 58.60, 34.86, 0.39, 12.22, 46.78, 21.38, 17.60, 25.63, 5.10, 13.79, 2.07, 27.24, 19.00, 11.92]
    "dinov2_vits14": [28.63, 7.05, 22.98, 11.42, 91.90, 27.57, 18.14, 62.73, 41.33, 0.49, 22.32, 47.78, 30.60, 13.42, 25.45, 7.99, 23.14, 2.64, 33.35, 30.11, 19.47]
    "openclip_vitb32:proj": [49.24, 5.95, 22.83, 5.11, 86.59, 26.00, 11.07, 59.02, 52.88, 3.16, 21.22, 21.81, 35.87, 5.00, 30.32, 14.95, 14.15, 2.23, 28.35, 11.51, 18.92]
    "openclip_vith14_extractpred": [27.74, 2.36, 13.71, 4.25, 74.89, 20.75, 7.64, 55.72, 34.91, 1.02, 8.96, 16.11, 23.46, 3.83, 26.98, 8.14, 9.12, 0.61, 21.89, 5.32, 10.24]
    "openclip_vitl14:proj": [31.58, 2.85, 15.27, 6.21, 77.98, 21.39, 8.74, 55.29, 39.55, 1.18, 10.39, 15.81, 25.33, 4.97, 27.68, 8.30, 9.86, 0.82, 22.94, 6.10, 12.51]
    "siglip_vitb16": [41.09, 7.40, 25.90, 3.21, 85.42, 22.06, 12.25, 57.81, 33.93, 1.43, 10.12, 19.93, 25.81, 4.58, 26.93, 8.56, 12.35, 1.67, 24.73, 6.30, 15.20]
