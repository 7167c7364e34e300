PYTHON ?= python3
SHELL := bash
.SHELLFLAGS := -o pipefail -c
BIN := .venv/bin
INSTALLED := .venv/.installed
QUICKSTART := runs/quickstart
ENCODERS := runs/post_trained
LOWEST := .venv/lowest
PLATFORMS := x86_64-pc-windows-msvc x86_64-apple-darwin aarch64-apple-darwin aarch64-manylinux_2_28
TORCH_FREE := cli corpora evaluation extraction files report server text ready_model/test_ready.py

# Prints the requirements that setup.cfg lists under one key.
listed = sed -n '/^$(1) =/,/^[^ ]/ s/^  *//p' setup.cfg

.PHONY: install quickstart quick test lint lowest reference papers post-trained
.DELETE_ON_ERROR:

install: $(INSTALLED)

# AllenNLP's own pins date from 2022, so it comes without them; the train extra has what it needs.
$(INSTALLED): setup.cfg constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-warn-conflicts -c constraints.txt -e '.[train,serve,ray,dev]'
	$(BIN)/pip install --quiet --no-deps allennlp==2.10.1 allennlp-models==2.10.1
	touch $@

# Outside a terminal, each redrawing of a progress bar would stay in the output.
ifeq ($(and $(MAKE_TERMOUT),$(MAKE_TERMERR)),)
quickstart: export TQDM_DISABLE := 1
quickstart: export HF_HUB_DISABLE_PROGRESS_BARS := 1
endif
quickstart: export ALLENNLP_LOG_LEVEL := WARNING
quickstart: install
	$(BIN)/paote extract examples/reviews.jsonl | $(BIN)/python examples/show_pairs.py
	@echo; echo "Those were the ready model's pairs. Now AllenNLP trains a small model of your own."
	@$(MAKE) --no-print-directory $(QUICKSTART)/model.tar.gz
	$(BIN)/allennlp predict $(QUICKSTART)/model.tar.gz examples/reviews.jsonl | $(BIN)/python examples/show_pairs.py
	$(BIN)/paote report examples/headphones.csv -o $(QUICKSTART)/report.html

$(QUICKSTART)/model.tar.gz: | install
	PAOTE_DATASET= PAOTE_ENCODER= PAOTE_LANGUAGE= $(BIN)/allennlp train training_config/spanmlt_small.jsonnet -s $(QUICKSTART) --force

quick: install
	$(BIN)/pytest -q -n 2 --dist worksteal -m 'not slow'

test: install
	$(BIN)/pytest -q -n 2 --dist worksteal

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The base install must have wheels for other machines, and work with each lower bound as written.
lowest: install
	for platform in $(PLATFORMS); do \
		$(call listed,install_requires) | $(BIN)/uv pip compile - --quiet --only-binary :all: \
			--python $(BIN)/python --python-platform $$platform >/dev/null || exit; \
	done
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	($(call listed,install_requires); $(call listed,serve)) | sed 's/>=/==/' >$(LOWEST)/bounds.txt
	$(BIN)/uv pip install --quiet --python $(LOWEST) -r $(LOWEST)/bounds.txt -e . \
		httpx hypothesis jsonschema marionette-driver pandas playwright pypdf pytest
	$(LOWEST)/bin/pytest -q -m 'not slow' $(addprefix tests/,$(TORCH_FREE))

reference: install
	$(BIN)/python -m scripts.reference

papers: post-trained
	$(BIN)/python -m benchmarks.run benchmarks/papers.txt; status=$$?; \
	$(BIN)/python -m benchmarks.tables; exit $$status

post-trained: $(ENCODERS)/laptop $(ENCODERS)/restaurant

$(ENCODERS)/laptop: | install
	$(BIN)/paote post-train fan2019/14lap:train -o $@

$(ENCODERS)/restaurant: | install
	$(BIN)/paote post-train fan2019/14res:train fan2019/15res:train fan2019/16res:train -o $@
