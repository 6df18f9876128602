# `make demo` and `make test` set up a fresh Debian or Ubuntu machine by themselves.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
WINDOWS_PYTHON ?= 3.13
DATA ?= ../shared/data
STARTER := build/starter.bundle
RELEASE_COMMIT := 22b41da
RELEASE := build/release
# With a cache of its own, so that no part of its bundles was made by today's code.
RECORD := FOYER_CACHE=$(RELEASE)/cache PYTHONPATH=$(RELEASE)/tests:tests/upgrade \
	$(RELEASE)/.venv/bin/python tests/upgrade/recorder/record.py

.PHONY: demo test lint install soak learning-curve upgrade-test upgrade-fixtures wheels-test windows-test

demo: $(VENV)/.installed
	$(BIN)/foyer demo

install: $(VENV)/.installed

# The starter comes first, so that the workers find its slow steps in the cache.
test: $(VENV)/.test-tools $(STARTER)
	$(BIN)/pytest -q -n 2 --dist loadfile --timeout 600

lint: $(VENV)/.test-tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy

soak: $(VENV)/.test-tools $(STARTER)
	$(BIN)/python benchmarks/soak_kills.py
	$(BIN)/python benchmarks/soak_turns.py $(STARTER) --turns 10000

learning-curve: $(VENV)/.installed
	$(BIN)/python benchmarks/learning_curve.py $(DATA)/clinc150

wheels-test: $(VENV)/.laptop-checks
	$(BIN)/pytest -v tests/laptops/wheels.py

windows-test: $(VENV)/.laptop-checks
	tools/apt-install wine wine64 binutils-mingw-w64-x86-64 mtools dosfstools
	WINDOWS_PYTHON=$(WINDOWS_PYTHON) $(BIN)/pytest -vx --durations=0 -p no:cacheprovider tests/laptops/windows.py

upgrade-test: $(VENV)/.test-tools $(RELEASE)/.recorded
	FOYER_RELEASED_DATA=$(RELEASE)/stored $(BIN)/pytest -q tests/upgrade

upgrade-fixtures: $(RELEASE)/.installed
	rm -rf tests/upgrade/stored
	$(RECORD) tests/upgrade/stored

$(RELEASE)/.recorded: $(RELEASE)/.installed tests/upgrade/readings.py $(wildcard tests/upgrade/recorder/*.py)
	rm -rf $(RELEASE)/stored
	$(RECORD) $(RELEASE)/stored --with-models
	touch $@

$(RELEASE)/.installed: | $(VENV)/.installed
	tools/apt-install git
	mkdir -p $(RELEASE)
	git archive --output $(RELEASE).tar $(RELEASE_COMMIT)
	tar -xf $(RELEASE).tar -C $(RELEASE)
	$(PYTHON) -m venv $(RELEASE)/.venv
	@# The release does not know that skl2onnx fails beside a newer scikit-learn.
	$(RELEASE)/.venv/bin/pip install --quiet "./$(RELEASE)[train]" time-machine "scikit-learn<1.10"
	touch $@

$(STARTER): $(VENV)/.installed FORCE
	rm -rf $(basename $@)
	$(BIN)/foyer new $(basename $@)
	$(BIN)/foyer build $(basename $@) -o $@

$(VENV)/.installed: pyproject.toml
	tools/apt-install python3-venv python3-dev gcc libasound2-dev
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --no-compile --editable ".[train,device]"
	@# pip would compile on one core, the packages' own tests included.
	-$(BIN)/python -m compileall -qq -j0 -x '/site-packages/.*/tests/' $(VENV)/lib
	touch $@

$(VENV)/.test-tools: $(VENV)/.installed package.json
	tools/apt-install pulseaudio pulseaudio-utils libasound2-plugins systemd timbl chromium mtools dosfstools e2fsprogs shellcheck \
		fonts-motoya-l-maruberi
	command -v npm >/dev/null || tools/apt-install npm
	npm ci --silent
	$(BIN)/pip install --quiet --editable ".[train,device,dev]"
	touch $@

$(VENV)/.laptop-checks: $(VENV)/.installed
	$(BIN)/pip install --quiet --editable ".[train,device,dev,laptop-checks]"
	touch $@

FORCE:

-include firmware/firmware.mk
