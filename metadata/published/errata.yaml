# Where riskzoo's records differ from the table of Dubois, Hashimoto and Liang (ICML 2023), and why.
schema: 1

# The records hold the corrected facts. `published` is what `as_published=True` puts back.
# A row that was measured on the weights of another encoder stands under that encoder's name.
renamed:
  deepcluster_rn50_bs512_ep200_mmselfsup: simclr_rn50_bs4096_ep200_mmselfsup
corrections:
  - encoders: [deepcluster_rn50_bs512_ep200_mmselfsup]
    published: {backbone: resnet50, n_parameters: 23_508_032, same_weights_as: null}
    reason: DeepCluster's network begins with a Sobel filter, and so is not quite a ResNet-50.
  - encoders: ["dc2_*", "selav2_*"]
    published: {license: MIT}
    reason: >-
      These weights come from the SwAV repository, whose licence the study itself lists as non-commercial.
  - encoders: ["simsiam_rn50_bs*_ep100"]
    published: {license: MIT}
    reason: The publisher's README puts SimSiam under CC BY-NC 4.0.
  - encoders: [dissl_resnet50_d8192_e800_m8]
    published: {epochs: 400}
    reason: The name and the publisher's README say 800.
  - encoders: [msn_vitl16_ep600]
    published: {epochs: 300}
    reason: The name and the publisher say 600.
  - encoders: ["mugs_vitl16_ep250*"]
    published: {epochs: 400}
    reason: The name and the publisher say 250.
  - encoders: [dc2_rn50_ep400_2x160_4x96]
    published: {views: 2x260+4x96}
    reason: The name and the publisher's README say 2x160+4x96.
  - encoders: [clip_rn50x4]
    published: {z_dim: 640}
    reason: 640 is the width after the output projection, which the read-out leaves out.
  - encoders: [init_rn50w2]
    published: {backbone: wide_resnet50_2, z_dim: 2048}
    reason: The network is ResNet-50 widened throughout, not torchvision's wide ResNet.
  - encoders: [simclr_resnet50_dnone_e100_m2]
    published: {month: 6}
    reason: Every other SimCLR row dates the method to February.
  - encoders: [byol_rn50_augnocolor]
    published: {top1: 59.4}
    reason: The publisher reports 63.4.
  - encoders: [swav_rn50w4]
    published: {top1: 77.3}
    reason: The publisher reports 77.9; 77.3 is its figure for swav_rn50w2.
  - encoders: [dissl_resnet50_dnone_e400_m2, speccl_resnet50_bs384_ep100]
    published: {n_parameters: 31_128_640}
    reason: The count is that of the 8192-dimensional variant; these are plain ResNet-50s.
  - encoders: [ibot_vits16_extracts]
    published: {n_parameters: 85_798_656}
    reason: The count is ViT-B's; the network is ViT-S.
  - encoders: [clip_vitb32]
    published: {n_parameters: 85_799_424}
    reason: The count is that of CLIP's ViT-B/16.
  - encoders: ["lossyless_*"]
    published: {n_parameters: 85_799_424}
    reason: >-
      The count is that of CLIP's ViT-B/16; the network is its ViT-B/32 with the projection and a quantiser.
  - encoders: ["msn_vitb4_*"]
    published: {n_parameters: 85_798_656}
    reason: The count is ViT-B/16's.
  - encoders: ["msn_vitl7_*"]
    published: {n_parameters: 303_301_632}
    reason: The count is ViT-L/16's.
  - encoders: ["beit*_vitl16_*"]
    published: {n_parameters: 303_301_632}
    reason: The count is plain ViT-L/16's.
  - encoders: ["beit*_vitb16_*"]
    published: {n_parameters: 85_761_984}
    reason: The count has a copy of the shared position bias for each block.
  - encoders: ["vicregl_convnexts_*"]
    published: {n_parameters: 50_000_000}
    reason: The count was rounded.
  - encoders: ["vicregl_convnextb_*"]
    published: {n_parameters: 85_000_000}
    reason: The count was rounded.
  - encoders: ["vicregl_convnextxl_*"]
    published: {n_parameters: 350_000_000}
    reason: The count was rounded.
  - encoders: [clip_rn50]
    published: {n_parameters: 38_317_920}
    reason: The count includes more than the read-out uses, which ends before the output projection.
  - encoders: [clip_rn50x4]
    published: {n_parameters: 92_054_200}
    reason: The count includes more than the read-out uses, which ends before the output projection.
  - encoders: [clip_rn50x16]
    published: {n_parameters: 174_409_104}
    reason: The count includes more than the read-out uses, which ends before the output projection.
  - encoders: [clip_rn50x64]
    published: {n_parameters: 432_966_336}
    reason: The count includes more than the read-out uses, which ends before the output projection.
  - encoders: [clip_rn101]
    published: {n_parameters: 59_407_200}
    reason: The count includes more than the read-out uses, which ends before the output projection.
  - encoders: [openclip_vitb32]
    published: {n_parameters: 87_849_216}
    reason: The count includes the output projection, which this read-out does not use.
  - encoders: [openclip_vitl14]
    published: {n_parameters: 303_966_208}
    reason: The count includes the output projection, which this read-out does not use.
  - encoders: [openclip_vith14, "openclip_vith14_extract[bs]"]
    published: {n_parameters: 632_076_800}
    reason: The count includes the output projection, which this read-out does not use.
  - encoders: [openclip_vitg14, "openclip_vitg14_extract[bs]"]
    published: {n_parameters: 1_012_645_632}
    reason: The count includes the output projection, which this read-out does not use.
  - encoders: ["clip_vitl14_px336_extractpred*"]
    published: {n_parameters: 303_507_456}
    reason: The count leaves out the output projection, which this read-out uses.
  - encoders: ["*_mmselfsup", "sup_vit*", "sup_convnext*", "init_vit*"]
    published: {license: Apache 2.0}
    reason: The same licence, as an SPDX id.
  - encoders: ["dino_*", "ibot_*", "mugs_*"]
    published: {license: Apache License 2.0}
    reason: The same licence, as an SPDX id.
  - encoders: ["infomin_*"]
    published: {license: BSD 3-Clause}
    reason: PyContrast, which publishes these weights, has the BSD licence of two clauses.
  - encoders: ["sup_rn*", "init_rn*"]
    published: {license: BSD 3-Clause}
    reason: The same licence, as an SPDX id.
  - encoders: ["byol_*", "mae_*", "mocov1_*", "mocov2_rn50_ep*", "mocov3_*", "msn_*", "swav_*"]
    published: {license: CC BY-NC 4.0}
    reason: The same licence, as an SPDX id.
  - encoders: ["vicregl_*"]
    published: {license: Creative Commons Attribution-NonCommercial 4.0 International License}
    reason: The same licence, as an SPDX id.

# Measured figures are never changed. These rows carry the reason in their `notes` column.
doubts:
  - encoders: [deepcluster_rn50_bs512_ep200_mmselfsup]
    group: metrics
    reason: measured on SimCLR's weights, not DeepCluster's.
  - encoders: [beitv2_vitl16_pt1k]
    group: metrics
    reason: the error is 17 points above that of the same method's ViT-B.
  - encoders: [simclr_rn50w4]
    group: metrics
    reason: >-
      the error is 3 points above that of the narrower simclr_rn50w2, and the publisher's accuracy repeats
      simclr_rn101's.
  - encoders: [jigsaw_rn50, jigsaw_rn50_in22k, rotnet_rn50_in1k, rotnet_rn50_in22k]
    group: metrics
    reason: the error is 7 to 18 points above the publisher's, who probes several layers.
  - encoders: [dissl_resnet50_dnone_e100_m2, msn_vitl16_ep600, simclr_rn50_bs256_ep200_mmselfsup, speccl_resnet50_bs384_ep100]
    group: metrics
    reason: the error is 5 to 7 points above the publisher's.
  - encoders: [byol_rn50_bs128]
    group: statistics
    reason: the trainrealaug figures repeat the testrealaug ones.
  - encoders: [jigsaw_rn50_in22k, swav_rn50_ep200_bs256, swav_rn50_ep400_bs256]
    group: statistics
    reason: train_intra_var and test_intra_var differ by more than a factor of 2.
