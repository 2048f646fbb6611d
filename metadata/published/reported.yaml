# Encoders that came after the study, and whose publishers report a linear probe's accuracy on ImageNet.
# The accuracy itself is `top1` in each encoder's design record. A figure of another protocol, such as
# zero-shot, attentive probing or fine-tuning, does not belong here.
schema: 1

reports:
  - encoders: ["dinov2_*"]
    source: https://github.com/facebookresearch/dinov2#pretrained-models
    protocol: >-
      A linear head on the class token of up to four blocks and the mean patch token, at 224 pixels, trained
      with random crops. The study's probe reads one output of images that are not augmented.
