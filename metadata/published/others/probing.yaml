# Errors in percent, in the order of `datasets`, which gives each one's kind. Only encoders whose weights are
# known to be the zoo's are kept, under the read-out that was probed.
schema: 1
title: Efficient probing
credit: Psomas et al. (Apache-2.0)
address: https://github.com/billpsomas/efficient-probing/tree/b8f4fb84e812
protocol: >-
  A probe on all of ImageNet's labels. The linear probe reads the class token, or the mean of the patches.
datasets:
  ImageNet: everyday
errors:
  linear:
    "aimv2_vitl14": [15.28]
    "clip_vitb16": [22.14]
    "clip_vitl14": [17.49]
    "dino_vitb16_last": [22.81]
    "dinov2_vitb14": [16.45]
    "dinov2_vitl14": [14.75]
    "dinov3_vitb16:cls": [16.06]
    "dinov3_vitl16:cls": [13.38]
    "eva02_vitl14_mim:cls": [17.24]
    "mae_hierab": [30.75]
    "mae_hieral": [25.91]
    "mae_vitb16": [32.22]
    "mae_vitl16": [23.99]
    "pe_core_vitl14_px336:avg": [14.56]
    "siglip2_so400m14:avg": [13.73]
    "siglip2_vitl16_px256:avg": [14.68]
  attention:
    "aimv2_vitl14": [14.06]
    "clip_vitb16": [22.05]
    "clip_vitl14": [16.78]
    "dino_vitb16_last": [22.61]
    "dinov2_vitb14": [15.99]
    "dinov2_vitl14": [14.44]
    "dinov3_vitb16:cls": [15.89]
    "dinov3_vitl16:cls": [12.95]
    "eva02_vitl14_mim:cls": [16.42]
    "mae_hierab": [24.32]
    "mae_hieral": [21.45]
    "mae_vitb16": [24.54]
    "mae_vitl16": [20.48]
    "pe_core_vitl14_px336:avg": [12.75]
    "siglip2_so400m14:avg": [12.32]
    "siglip2_vitl16_px256:avg": [12.89]
  knn:
    "aimv2_vitl14": [23.98]
    "clip_vitb16": [34.34]
    "clip_vitl14": [26.47]
    "dino_vitb16_last": [28.36]
    "dinov2_vitb14": [20.66]
    "dinov2_vitl14": [18.98]
    "dinov3_vitb16:cls": [20.36]
    "dinov3_vitl16:cls": [16.61]
    "eva02_vitl14_mim:cls": [26.05]
    "mae_hierab": [60.16]
    "mae_hieral": [61.24]
    "mae_vitb16": [64.43]
    "mae_vitl16": [51.94]
    "pe_core_vitl14_px336:avg": [50.93]
    "siglip2_so400m14:avg": [22.46]
    "siglip2_vitl16_px256:avg": [23.79]
