# Each target sets up what it needs, in .venv. Choose the interpreter with PYTHON=python3.12.
PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
READY := .venv/installed

AXE := .venv/node_modules/axe-core

.PHONY: book read test test-site lab pdf sheets seeds bench clean

book: $(READY)
	$(BIN)/jupyter-book build . -W --keep-going

# A browser runs the cells only if the site is served. Ctrl-C stops the server.
read: book
	$(BIN)/python -m http.server $(PORT) --bind 127.0.0.1 --directory _build/html

test: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -n 2

# Needs Chromium (on the PATH, or named in CHROMIUM) and npm.
test-site: book $(AXE)
	$(BIN)/pytest -n 2 --dist load tests/site

lab: $(READY)
	$(BIN)/jupyter lab chapters/00-welcome.ipynb --ServerApp.root_dir=. --allow-root

# Needs XeLaTeX: chapters/contributing.md lists the packages.
pdf: $(READY)
	$(BIN)/jupyter-book build . -W --keep-going --builder latex
	cd _build/latex && latexmk -xelatex -interaction=nonstopmode -halt-on-error -quiet book.tex
	! grep -E 'Missing character|undefined references' _build/latex/book.log

sheets: $(READY)
	$(BIN)/python -m booktools.sheets

seeds: $(READY)
	$(BIN)/python -m booktools.seeds 1 2 3

bench: export OMP_NUM_THREADS = 1
bench: export OPENBLAS_NUM_THREADS = 1
bench: export TQDM_DISABLE = 1
bench: book .venv/peers
	$(BIN)/python -m benchmarks.pages
	$(BIN)/python -m benchmarks.waits
	$(BIN)/python -m benchmarks.grid
	$(BIN)/python -m benchmarks.peers .venv/peers/bin/python

clean:
	rm -rf _build

# The published libraries need NumPy 1, and so Python 3.11 or 3.12.
.venv/peers: | $(READY)
	$(BIN)/uv venv --quiet --python ">=3.11,<3.13" $@
	$(BIN)/uv pip install --quiet --python $@/bin/python --group peers

$(AXE): | $(READY)
	npm install --silent --no-save --prefix .venv axe-core@4

$(READY): pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python -r requirements.txt
	touch $@
