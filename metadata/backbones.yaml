# Facts of a network, said once for all the records that name it. A record may override any of them.
schema: 1

beitb16:
  architecture: vitb
  family: vit
  patch_size: 16
  n_parameters: 85_665_360
  z_dim: 768
  z_layer: cls

beitl16:
  architecture: vitl
  family: vit
  patch_size: 16
  n_parameters: 303_136_192
  z_dim: 1024
  z_layer: cls

clipresnet101:
  architecture: resnet101
  family: resnet
  patch_size: null
  n_parameters: 55_210_848
  z_dim: 2048
  z_layer: attnpool

clipresnet50:
  architecture: resnet50
  family: resnet
  patch_size: null
  n_parameters: 36_218_720
  z_dim: 2048
  z_layer: attnpool

clipresnet50w16:
  architecture: resnet50w16
  family: resnet
  patch_size: null
  n_parameters: 164_968_848
  z_dim: 3072
  z_layer: attnpool

clipresnet50w4:
  architecture: resnet50w4
  family: resnet
  patch_size: null
  n_parameters: 85_498_040
  z_dim: 2560
  z_layer: attnpool

clipresnet50w64:
  architecture: resnet50w64
  family: resnet
  patch_size: null
  n_parameters: 416_185_024
  z_dim: 4096
  z_layer: attnpool

convnextb:
  architecture: convnextb
  family: convnext
  patch_size: null
  n_parameters: 87_548_416
  z_dim: 1024
  z_layer: avgpool

convnexts:
  architecture: convnexts
  family: convnext
  patch_size: null
  n_parameters: 49_441_152
  z_dim: 768
  z_layer: avgpool

convnextxl:
  architecture: convnextxl
  family: convnext
  patch_size: null
  n_parameters: 348_111_872
  z_dim: 2048
  z_layer: avgpool

mobilenetv3l:
  architecture: mobilenetv3l
  family: mobilenet
  patch_size: null
  n_parameters: 4_202_032
  z_dim: 1280
  z_layer: pooled

resnet101:
  architecture: resnet101
  family: resnet
  patch_size: null
  n_parameters: 42_500_160
  z_dim: 2048
  z_layer: avgpool

resnet18:
  architecture: resnet18
  family: resnet
  patch_size: null
  n_parameters: 11_176_512
  z_dim: 512
  z_layer: avgpool

resnet50:
  architecture: resnet50
  family: resnet
  patch_size: null
  n_parameters: 23_508_032
  z_dim: 2048
  z_layer: avgpool

resnet50d1024:
  architecture: resnet50
  family: resnet
  patch_size: null
  n_parameters: 27_444_288
  z_dim: 1024
  z_layer: avgpool

resnet50d4096:
  architecture: resnet50
  family: resnet
  patch_size: null
  n_parameters: 29_023_296
  z_dim: 4096
  z_layer: avgpool

resnet50d512:
  architecture: resnet50
  family: resnet
  patch_size: null
  n_parameters: 27_181_120
  z_dim: 512
  z_layer: avgpool

resnet50d8192:
  architecture: resnet50
  family: resnet
  patch_size: null
  n_parameters: 31_128_640
  z_dim: 8192
  z_layer: avgpool

resnet50w2:
  architecture: resnet50w2
  family: resnet
  patch_size: null
  n_parameters: 93_907_072
  z_dim: 4096
  z_layer: avgpool

resnet50w4:
  architecture: resnet50w4
  family: resnet
  patch_size: null
  n_parameters: 375_378_176
  z_dim: 8192
  z_layer: avgpool

siglip_vitb16:
  architecture: vitb
  family: vit
  patch_size: 16
  n_parameters: 92_884_224
  z_dim: 768
  z_layer: attnpool

siglip_vitso400m_14:
  architecture: vitso400m
  family: vit
  patch_size: 14
  n_parameters: 427_680_704
  z_dim: 1152
  z_layer: attnpool

vitb16:
  architecture: vitb
  family: vit
  patch_size: 16
  n_parameters: 85_798_656
  z_dim: 768
  z_layer: cls

vitb32:
  architecture: vitb
  family: vit
  patch_size: 32
  n_parameters: 87_455_232
  z_dim: 768
  z_layer: cls

vitb4:
  architecture: vitb
  family: vit
  patch_size: 4
  n_parameters: 87_503_616
  z_dim: 768
  z_layer: cls

vitb8:
  architecture: vitb
  family: vit
  patch_size: 8
  n_parameters: 85_807_872
  z_dim: 768
  z_layer: cls

vitg14:
  architecture: vitg
  family: vit
  patch_size: 14
  n_parameters: 1_011_203_840
  z_dim: 1408
  z_layer: cls

vith14:
  architecture: vith
  family: vit
  patch_size: 14
  n_parameters: 630_764_800
  z_dim: 1280
  z_layer: cls

vitl14:
  architecture: vitl
  family: vit
  patch_size: 14
  n_parameters: 303_179_776
  z_dim: 1024
  z_layer: cls

vitl16:
  architecture: vitl
  family: vit
  patch_size: 16
  n_parameters: 303_301_632
  z_dim: 1024
  z_layer: cls

vitl7:
  architecture: vitl
  family: vit
  patch_size: 7
  n_parameters: 303_513_600
  z_dim: 1024
  z_layer: cls

vits16:
  architecture: vits
  family: vit
  patch_size: 16
  n_parameters: 21_665_664
  z_dim: 384
  z_layer: cls

vits8:
  architecture: vits
  family: vit
  patch_size: 8
  n_parameters: 21_670_272
  z_dim: 384
  z_layer: cls

wide_resnet50_2:
  architecture: resnet50w2
  family: resnet
  patch_size: null
  n_parameters: 66_834_240
  z_dim: 2048
  z_layer: avgpool
