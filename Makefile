PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin

# The packages are installed without bytecode. If none may be written, each process compiles torch again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-zoo test-slow test-oldest test-faults coverage bench docs lint typecheck

demo: .venv/.installed-demo
	$(BIN)/riskzoo demo

test: .venv/.installed-dev
	OMP_NUM_THREADS=1 $(BIN)/pytest -n auto --maxprocesses 4

test-zoo: .venv/.installed-dev
	$(BIN)/pytest -m slow tests/zoo

test-slow: .venv/.installed-dev
	$(BIN)/pytest -m slow --ignore tests/zoo

test-oldest: .venv-oldest/.installed
	OMP_NUM_THREADS=1 .venv-oldest/bin/pytest -n auto --maxprocesses 4

test-faults: .venv/.installed-dev
	OMP_NUM_THREADS=1 $(BIN)/python tests/plant_faults.py

coverage: .venv/.installed-dev
	OMP_NUM_THREADS=1 $(BIN)/pytest -n auto --maxprocesses 4 --cov --cov-fail-under 90

bench: .venv/.installed-bench
	for name in probe_path few_shot decomposition_cost extraction end_to_end solver_pass start_up; do \
		$(BIN)/python benchmarks/$$name.py || exit; done

docs: .venv/.installed-dev
	$(BIN)/python -P docs/build_site.py

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

# mypy finds the namespace only under its own name, so it runs beside a link to the checkout.
typecheck: .venv/.installed-dev
	tmp=$$(mktemp -d) && trap 'rm -r "$$tmp"' EXIT && ln -s "$(CURDIR)" "$$tmp/riskzoo" && cd "$$tmp" && \
	$(BIN)/mypy --config-file riskzoo/pyproject.toml --cache-dir "$(CURDIR)/.mypy_cache" \
		-p riskzoo.zoo -p riskzoo.metadata -p riskzoo.evaluate

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/.installed-demo: setup.cfg | .venv/pyvenv.cfg
	$(BIN)/pip install --quiet --editable '.[demo]'
	touch $@

.venv/.installed-dev: setup.cfg | .venv/pyvenv.cfg
	$(BIN)/pip install --quiet --no-compile --editable '.[dev]'
	touch $@ .venv/.installed-demo

.venv/.installed-bench: setup.cfg | .venv/pyvenv.cfg
	$(BIN)/pip install --quiet --editable '.[bench]'
	touch $@ .venv/.installed-demo

# Each lower bound in setup.cfg becomes a pin: numpy>=2.0 installs numpy 2.0.x.
.venv-oldest/.installed: setup.cfg
	$(PYTHON) -m venv .venv-oldest
	sed -nE 's/^ +([A-Za-z_-]+)(\[.*\])?>=([0-9.]+).*/\1==\3.*/p' setup.cfg > .venv-oldest/pins.txt
	.venv-oldest/bin/pip install --quiet --no-compile --constraint .venv-oldest/pins.txt --editable '.[dev]'
	touch $@
