# `make docs` builds the site. docs/build_site.py gathers the pages, and writes those under api/.
site_name: riskzoo
docs_dir: pages
strict: true
use_directory_urls: false
theme:
  name: readthedocs
  highlightjs: false
validation:
  omitted_files: warn
  anchors: warn
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            docstring_options: { warnings: false }
            docstring_section_style: list
            show_root_heading: true
            show_root_full_path: false
            show_source: false
nav:
  - Start:
      - README.md
      - docs/tutorial.md
      - docs/glossary.md
  - Guides:
      - docs/your-data.md
      - docs/label-files.md
      - docs/targets.md
      - docs/groups.md
      - docs/framing.md
      - docs/fit.md
      - docs/predict.md
      - docs/in-use.md
      - docs/export.md
      - docs/decomposition.md
      - docs/selection.md
      - docs/labels.md
      - docs/report.md
      - docs/encoders.md
      - docs/own-models.md
      - docs/performance.md
      - docs/clusters.md
      - docs/network.md
      - docs/analysis.md
      - docs/invariance.md
      - docs/search.md
      - docs/evidence.md
      - docs/upstream.md
  - Reference:
      - docs/api.md
      - api/zoo.md
      - api/metadata.md
      - api/evaluate.md
      - api/selection.md
      - api/analysis.md
      - docs/reference.md
      - docs/methods.md
      - docs/suite.md
      - docs/results.md
      - docs/encoder-table.md
      - CHANGELOG.md
  - Benchmarks:
      - docs/benchmarks/data.md
      - docs/benchmarks/diagnosis.md
      - docs/benchmarks/selection.md
      - docs/benchmarks/fit.md
      - docs/benchmarks/in-use.md
      - docs/benchmarks/targets.md
      - docs/benchmarks/groups.md
      - docs/benchmarks/labels.md
      - docs/benchmarks/speed.md
      - docs/benchmarks/study.md
      - docs/benchmarks/invariance.md
      - docs/benchmarks/search.md
  - Development:
      - docs/architecture.md
      - CONTRIBUTING.md
