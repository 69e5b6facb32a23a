BIN := .venv/bin
CORPORA ?= benchmarks/corpora
TORCH_INDEX ?= https://download.pytorch.org/whl/cpu
TORCH := $(shell grep '^torch==' constraints.txt)
# gensim has no wheel for 3.14.
SUPPORTED := -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14))'
PYTHON ?= $(shell for python in python3 python3.13 python3.12 python3.11; do $$python $(SUPPORTED) 2>/dev/null && echo $$python && break; done)

.PHONY: run install test check benchmark lock

run: .venv/installed
	$(BIN)/querycrux train
	$(BIN)/querycrux parse 想给我的连衣裙配双丝袜 想给红色连衣裙配双黑色丝袜，五十块以内，不要浪莎的 连衣裙上面的绿色纽扣

install: .venv/installed

test: .venv/installed
	$(BIN)/python -m pytest

check: .venv/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

benchmark: .venv/installed
	$(BIN)/python -m benchmarks $(NAME) --corpora $(CORPORA)

# Pins what is installed, less the CUDA libraries that some builds of torch bring.
lock:
	$(BIN)/pip freeze --all --exclude pip --exclude-editable | sed 's/+cpu$$//' | grep -viE '^(nvidia|cuda|triton)' > constraints.txt

.venv/installed: pyproject.toml constraints.txt
	@$(or $(PYTHON),false) $(SUPPORTED) || { echo "Install Python 3.11, 3.12 or 3.13, or name one: make PYTHON=/path/to/python" >&2; exit 1; }
	$(PYTHON) -m venv .venv
# On Linux, torch's usual wheel brings about 3 GB of CUDA. The CPU build comes from pip's own sources, or else PyTorch's.
ifeq ($(shell uname)$(GPU),Linux)
	$(BIN)/pip install --quiet --no-deps '$(TORCH)+cpu' 2>/dev/null \
	  || $(BIN)/pip install --quiet --no-deps '$(TORCH)+cpu' --index-url $(TORCH_INDEX) \
	  || { echo "Found no CPU build of torch. Name a mirror with TORCH_INDEX=URL, or take the CUDA build with GPU=1." >&2; exit 1; }
endif
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[train,dev]'
	touch $@
