# The public data sets of the measured table. `riskzoo regenerate --suite` takes them from their publishers.
# The command measures the `encoders` unless it is given others. Each of the `sets` has these fields:
#   kind           what the pictures show, in the words that `riskzoo recommend --kind` takes
#   source, commit the publisher's repository on GitHub, and the version of it that was measured
#   data, test     where the images or label files lie within it
#   options        how they are read, as keywords of `decompose`
#   images, seed   how many images are drawn, and the seed of the draw and of the split
schema: 1
encoders:
  - sup_mobilenetv4s
  - sup_mobilenetv3l
  - sup_rn18_a1
  - sup_rn50_a1
  - init_rn18
  - init_rn50
  - dinov2_vits14
  - siglip2_vitb16
  - mae_vitb16
sets:
  clothing:
    kind: everyday
    about: Phone photos of 10 garments.
    makers: Alexey Grigorev and contributors
    terms: CC0-1.0
    source: https://github.com/alexeygrigorev/clothing-dataset-small
    commit: "11961516512414bf9f6c150a832cfd21b54a6b54"
    data: train
    test: test
    images: 1000
    seed: 0
  groceries:
    kind: fine-grained
    about: Photos of 81 products in shops.
    makers: Klasson, Zhang and Kjellström (WACV 2019)
    terms: MIT
    source: https://github.com/marcusklasson/GroceryStoreDataset
    commit: fc80ba90f803d79d0383df52c5a4ac5de99ff6fc
    data: dataset/train.txt
    test: dataset/test.txt
    options: {label_column: "2"}
    images: 1000
    seed: 0
  signs:
    kind: shapes
    about: Photos of 10 hand signs.
    makers: Arda Mavi and Zeynep Dikle
    terms: Apache-2.0
    source: https://github.com/ardamavi/Sign-Language-Digits-Dataset
    commit: 4b09433ef9d5c60602e8805bb54b8aa2428527f8
    data: Dataset
    images: 1000
    seed: 0
  tiles:
    kind: industrial
    about: Grey photos of magnetic tiles, sound or with one of 5 defects.
    makers: Huang, Qiu and Yuan (2018)
    terms: for research
    source: https://github.com/abin24/Magnetic-tile-defect-datasets.
    commit: cc4eb530b57b9cb7225bf76023873043ffd50655
    data: .
    options: {include: "MT_*.jpg"}
    images: 1000
    seed: 0
  solar-cells:
    kind: industrial
    about: Electroluminescence images of solar cells, in 4 grades of defect.
    makers: Buerhop-Lutz, Deitsch and others (2018)
    terms: CC-BY-NC-SA-4.0
    source: https://github.com/zae-bayern/elpv-dataset
    commit: 411fd729dad19511883306aa85e52f1962cba581
    data: src/elpv_dataset/data/labels.csv
    options: {label_column: "2", label_type: classes}
    images: 1000
    seed: 0
  brain-mri:
    kind: medical
    about: MRI slices of the brain, with no tumour or one of 3 kinds.
    makers: Bhuvaji, Kadam, Bhumkar and Dedge (2020)
    terms: none stated
    source: https://github.com/SartajBhuvaji/Brain-Tumor-Classification-DataSet
    commit: 3ea9f4eae54c67e5bddbf6f7a73582967a5f5f79
    data: Training
    test: Testing
    images: 1000
    seed: 0
