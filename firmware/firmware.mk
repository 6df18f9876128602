# The arm64 package and the card image. These need Debian, root or sudo, and Linux 6.7 or later.
WORK := build/firmware
VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' pyproject.toml)
WHEEL := dist/foyer_kiosk-$(VERSION)-py3-none-any.whl
DEB := dist/foyer-kiosk_$(VERSION)_arm64.deb
IMAGE := dist/foyer-$(VERSION).img
# 1 builds in a fraction of the time, and makes larger files.
ZSTD_LEVEL ?= 9

AS_ROOT := $(if $(filter 0,$(shell id -u)),,sudo --preserve-env) env ZSTD_LEVEL=$(ZSTD_LEVEL)
AS_ARM64 := $(AS_ROOT) firmware/as-arm64 $(WORK)/host/usr/bin/qemu-aarch64
files_in = $(shell find $(1) -type f -not -name '*.pyc')

.PHONY: deb image image-test stick-test release
.DELETE_ON_ERROR:

deb: $(DEB)

image: $(IMAGE).gz

image-test: $(IMAGE) $(WORK)/old.bundle $(WORK)/new.bundle $(VENV)/.test-tools
	tools/apt-install qemu-system-arm
	$(AS_ROOT) FOYER_IMAGE=$(IMAGE) FOYER_DEB=$(DEB) FOYER_WORK=$(WORK) $(BIN)/pytest -v --durations=0 -o pythonpath=firmware/tests firmware/tests

stick-test: $(WORK)/sticks/initrd.img $(VENV)/.test-tools
	tools/apt-install qemu-system-$(if $(filter x86_64,$(shell uname -m)),x86,arm) dosfstools exfatprogs
	$(BIN)/python -m compileall -q edge_app tools tests/support
	firmware/sticks/run $(WORK)/sticks $(BIN)/python -m pytest -v --disable-plugin-autoload -p no:cacheprovider \
		--import-mode=prepend firmware/sticks

release: $(WHEEL) $(DEB) $(IMAGE).gz
	rm -rf dist/release
	mkdir dist/release
	cp $^ $(IMAGE:.img=.packages.csv) dist/release/
	cd dist/release && sha256sum -- * >SHA256SUMS
	cp -r docs dist/release/

$(WORK)/sources.list:
	tools/apt-install mmdebstrap debian-archive-keyring gcc-aarch64-linux-gnu libc6-dev-arm64-cross swig \
		genimage squashfs-tools mtools dosfstools device-tree-compiler
	mkdir -p $(WORK)
	firmware/apt-sources >$@

# Trixie's QEMU and Python, for this machine's processor. They are unpacked, not installed.
$(WORK)/host.done: | $(WORK)/sources.list
	$(AS_ROOT) rm -rf $(WORK)/host
	$(AS_ROOT) mmdebstrap --quiet --variant=extract --include=qemu-user,python3.13 trixie $(WORK)/host $(WORK)/sources.list
	touch $@

$(WORK)/libraries.done: $(addprefix firmware/package/,build-libraries wheels.txt sources.txt) | $(WORK)/host.done $(VENV)/.installed
	$(AS_ROOT) firmware/package/build-libraries $(BIN)/pip $(WORK)/host $(WORK)/sources.list $(WORK)/libraries
	touch $@

$(WORK)/base.done: firmware/image/build-base firmware/image/packages.txt | $(WORK)/host.done
	$(AS_ARM64) firmware/image/build-base $(WORK)/sources.list $(WORK)/base
	touch $@

$(WORK)/sticks/initrd.img: firmware/sticks/build-guest firmware/sticks/init
	tools/apt-install busybox-static kmod
	firmware/sticks/build-guest $(@D)

$(WORK)/%.bundle: $(WHEEL) $(call files_in,firmware/tests/venues)
	$(BIN)/foyer build firmware/tests/venues/$* -o $@

$(WHEEL): pyproject.toml $(call files_in,edge_app models tools/foyer_tools) | $(VENV)/.installed
	$(BIN)/pip wheel --quiet --no-deps --wheel-dir dist .

$(DEB): $(WHEEL) $(WORK)/libraries.done firmware/device.toml $(call files_in,firmware/package systemd)
	ZSTD_LEVEL=$(ZSTD_LEVEL) firmware/package/build-deb $(WORK)/host $(WORK)/libraries $(WHEEL) $(VERSION) $@

$(IMAGE): $(DEB) $(WORK)/base.done $(call files_in,firmware/image)
	$(AS_ARM64) firmware/image/build-image $(WORK)/base $(DEB) $(WORK)/image $@

# The root is compressed already, so the quickest level loses nothing.
$(IMAGE).gz: $(IMAGE)
	gzip -1 <$< >$@
	cd $(@D) && sha256sum $(@F) >$(@F).sha256
