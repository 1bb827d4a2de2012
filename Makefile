PYTHON ?= python3
VENV ?= .venv
TORCH ?= torch==2.13.0
# PyPI's Linux wheels of torch bring gigabytes of CUDA. PyTorch's own index has those without.
TORCH_CPU_INDEX ?= https://download.pytorch.org/whl/cpu

BIN := $(VENV)/bin
READY := $(VENV)/.ready
SAMPLE := keyphrase_toolkit/corpus/sample.jsonl

.PHONY: demo test lint setup clean

demo: $(READY)
	$(BIN)/kptk extract $(SAMPLE) --top-k 5 --absent-k 3 --format table

test: lint
	$(BIN)/pytest

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

setup: $(READY)

# On Linux with no GPU: a CPU build of torch, from pip's own sources if they have one.
$(READY): setup.cfg
	$(PYTHON) -m venv $(VENV)
	if [ "$$(uname)" != Linux ] || nvidia-smi -L >/dev/null 2>&1; then \
		$(BIN)/pip install --quiet '$(TORCH)'; \
	else \
		case '$(TORCH)' in *+*) cpu='$(TORCH)';; *==*) cpu='$(TORCH)+cpu';; *) cpu=;; esac; \
		{ [ -n "$$cpu" ] && $(BIN)/pip install --quiet "$$cpu" 2>/dev/null; } || \
		$(BIN)/pip install --quiet --index-url $(TORCH_CPU_INDEX) '$(TORCH)'; \
	fi
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

clean:
	rm -rf $(VENV) build dist *.egg-info .hypothesis .import_linter_cache .mypy_cache \
		.pytest_cache .ruff_cache
