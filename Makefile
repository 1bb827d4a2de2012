PYTHON ?= python3
VENV ?= .venv
PEERS ?= .peers
TORCH ?= torch==2.13.0
# PyPI's Linux wheels of torch bring gigabytes of CUDA. PyTorch's own index has those without.
TORCH_CPU_INDEX ?= https://download.pytorch.org/whl/cpu
FAISS_GPU ?= faiss-gpu

BIN := $(VENV)/bin
READY := $(VENV)/.ready
SAMPLE := keyphrase_toolkit/corpus/sample.jsonl

.PHONY: demo test lint docs setup gpu peers clean

demo: $(READY)
	$(BIN)/kptk extract $(SAMPLE) --top-k 5 --absent-k 3 --format table

# Many tests start a process. Unless bytecode is kept, each one compiles torch afresh.
test: lint
	OMP_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE= $(BIN)/pytest \
		--numprocesses=logical --maxprocesses=4 --dist=loadfile --no-loadscope-reorder

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(READY)
	$(BIN)/python recipes/list_commands.py > docs/reference/commands.md

setup: $(READY)

# faiss-cpu and faiss-gpu install the same module, so one must go before the other comes.
gpu: $(READY)
	$(BIN)/pip uninstall --quiet --yes faiss-cpu $(FAISS_GPU)
	$(BIN)/pip install --quiet $(FAISS_GPU) || { $(BIN)/pip install --quiet faiss-cpu; exit 1; }

# The systems that benchmarks/ measures kptk against, in an environment of their own.
peers: $(READY)
	$(BIN)/pip install --quiet --editable '.[benchmarks]'
	$(call environment_with_torch,$(PEERS))
	$(PEERS)/bin/pip install --quiet --requirement benchmarks/peers.txt
	$(PEERS)/bin/pip show --quiet en_core_web_sm || $(PEERS)/bin/spacy download en_core_web_sm

$(READY): setup.cfg
	$(call environment_with_torch,$(VENV))
	$(BIN)/pip install --quiet --editable '.[dev,documents,ray,server,teach]'
	touch $@

# On Linux with no GPU: a CPU build of torch, from pip's own sources if they have one.
define environment_with_torch
	$(PYTHON) -m venv $(1)
	if [ "$$(uname)" != Linux ] || nvidia-smi -L >/dev/null 2>&1; then \
		$(1)/bin/pip install --quiet '$(TORCH)'; \
	else \
		case '$(TORCH)' in *+*) cpu='$(TORCH)';; *==*) cpu='$(TORCH)+cpu';; *) cpu=;; esac; \
		{ [ -n "$$cpu" ] && $(1)/bin/pip install --quiet "$$cpu" 2>/dev/null; } || \
		$(1)/bin/pip install --quiet --index-url $(TORCH_CPU_INDEX) '$(TORCH)'; \
	fi
endef

clean:
	rm -rf $(VENV) $(PEERS) build dist *.egg-info .hypothesis .import_linter_cache .mypy_cache \
		.pytest_cache .ruff_cache
