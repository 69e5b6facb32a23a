BIN := .venv/bin
CORPORA ?= benchmarks/corpora

.PHONY: run test check benchmark lock

run: .venv/installed
	$(BIN)/querycrux train
	$(BIN)/querycrux parse 想给我的连衣裙配双丝袜 想给红色连衣裙配双黑色丝袜，五十块以内，不要浪莎的 连衣裙上面的绿色纽扣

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
	$(BIN)/pip freeze --exclude-editable | sed 's/+cpu$$//' | grep -viE '^(nvidia|cuda|triton)' > constraints.txt

.venv/installed: pyproject.toml constraints.txt
	python3 -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[train,dev]'
	touch $@
