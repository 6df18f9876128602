# `make demo` and `make test` set up a fresh Debian or Ubuntu machine by themselves.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
DATA ?= ../shared/data
STARTER := build/starter.bundle

.PHONY: demo test lint install soak learning-curve

demo: $(VENV)/.installed
	$(BIN)/foyer demo

install: $(VENV)/.installed

test: $(VENV)/.test-tools
	$(BIN)/pytest -q

lint: $(VENV)/.test-tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

soak: $(VENV)/.test-tools $(STARTER)
	$(BIN)/python benchmarks/soak_kills.py
	$(BIN)/python benchmarks/soak_turns.py $(STARTER) --turns 10000

learning-curve: $(VENV)/.installed
	$(BIN)/python benchmarks/learning_curve.py $(DATA)/clinc150

$(STARTER): $(VENV)/.installed FORCE
	$(BIN)/foyer build tools/foyer_tools/starter/venue -o $@

$(VENV)/.installed: pyproject.toml
	tools/apt-install python3-venv python3-dev gcc libasound2-dev
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable ".[train,device]"
	touch $@

$(VENV)/.test-tools: $(VENV)/.installed package.json
	tools/apt-install pulseaudio pulseaudio-utils libasound2-plugins systemd timbl chromium mtools dosfstools shellcheck
	command -v npm >/dev/null || tools/apt-install npm
	npm ci --silent
	$(BIN)/pip install --quiet --editable ".[train,device,dev]"
	touch $@

FORCE:

-include firmware/firmware.mk
