# The arm64 package and the card image. These need Debian, root or sudo, and Linux 6.7 or later.
WORK := build/firmware
# raspberrypi, which needs their archive, or debian.
KERNEL ?= raspberrypi
# The folder of the key that signs system updates. It is made if there is none.
RELEASE_KEY ?= $(HOME)/.config/foyer/release-key
# 1 builds in a fraction of the time, and makes larger files.
ZSTD_LEVEL ?= 9
# Such as `make image-test CHECKS="-k older"`.
CHECKS ?=

VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' pyproject.toml)
# With the time, since a system may be built again only for Debian's updates.
SYSTEM := $(VERSION)+$(shell date -u +%Y%m%d.%H%M)
OUT := dist
WHEEL := dist/foyer_kiosk-$(VERSION)-py3-none-any.whl
DEB := dist/foyer-kiosk_$(VERSION)_arm64.deb
NAME := foyer-$(VERSION)$(if $(filter raspberrypi,$(KERNEL)),,-$(KERNEL))
IMAGE := $(OUT)/$(NAME).img
UPDATE := $(OUT)/$(NAME).raucb
SLOT := $(WORK)/$(notdir $(OUT))-$(KERNEL).slot
CERTIFICATE := $(SLOT:.slot=.pem)
TEST_IMAGE := KERNEL=debian RELEASE_KEY=$(WORK)/test/key OUT=$(WORK)/test

# Every command that the recipes run comes from these, from what they depend on, or from an essential package.
BUILD_TOOLS := mmdebstrap debian-archive-keyring mount python3 kmod gcc-aarch64-linux-gnu libc6-dev-arm64-cross swig \
	genimage squashfs-tools mtools dosfstools device-tree-compiler rauc openssl
IMAGE_TEST_TOOLS := qemu-system-arm fdisk gpg gpg-agent apt-utils

AS_ROOT := $(if $(filter 0,$(shell id -u)),,sudo --preserve-env) env ZSTD_LEVEL=$(ZSTD_LEVEL)
AS_ARM64 := $(AS_ROOT) firmware/as-arm64 $(WORK)/host/usr/bin/qemu-aarch64
files_in = $(shell find $(1) -type f -not -name '*.pyc')

.PHONY: deb image image-test stick-test release check-image
.DELETE_ON_ERROR:

deb: $(DEB)

image: $(IMAGE).gz

# An image of its own, with the kernel that QEMU can run and a key that signs nothing else.
image-test:
	$(MAKE) check-image $(TEST_IMAGE)

check-image: $(IMAGE) $(WORK)/old.bundle $(WORK)/new.bundle $(VENV)/.test-tools
	tools/apt-install $(IMAGE_TEST_TOOLS)
	$(AS_ROOT) FOYER_IMAGE=$(IMAGE) FOYER_DEB=$(DEB) FOYER_WORK=$(WORK) FOYER_SLOT=$(SLOT) FOYER_RELEASE_KEY=$(RELEASE_KEY) \
		$(BIN)/pytest -v --durations=0 -o pythonpath=firmware/tests firmware/tests $(CHECKS)

stick-test: $(WORK)/sticks/initrd.img $(VENV)/.test-tools
	tools/apt-install qemu-system-$(if $(filter x86_64,$(shell uname -m)),x86,arm) dosfstools exfatprogs
	$(BIN)/python -m compileall -q edge_app tools tests/support
	firmware/sticks/run $(WORK)/sticks $(BIN)/python -m pytest -v --disable-plugin-autoload -p no:cacheprovider \
		--import-mode=prepend firmware/sticks

release: $(WHEEL) $(DEB) $(IMAGE).gz $(UPDATE)
	rm -rf dist/release
	mkdir dist/release
	cp $^ $(IMAGE:.img=.packages.csv) dist/release/
	cd dist/release && sha256sum -- * >SHA256SUMS
	cp -r docs dist/release/

$(WORK)/tools.done: firmware/firmware.mk
	tools/apt-install $(BUILD_TOOLS)
	mkdir -p $(WORK)
	touch $@

$(WORK)/sources.list: | $(WORK)/tools.done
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

$(WORK)/kernels/$(KERNEL).done: $(WORK)/base.done $(call files_in,firmware/kernel)
	$(AS_ARM64) firmware/kernel/build-kernel $(KERNEL) $(WORK)/sources.list $(WORK)/base $(basename $@)
	$(AS_ROOT) touch $@

$(RELEASE_KEY)/certificate.pem: | $(WORK)/tools.done
	firmware/make-release-key $(@D)

# A copy that changes only with the key, so that naming another makes the image again.
$(CERTIFICATE): $(RELEASE_KEY)/certificate.pem FORCE
	cmp -s $< $@ || cp $< $@

$(WORK)/sticks/initrd.img: firmware/sticks/build-guest firmware/sticks/init
	tools/apt-install busybox-static kmod
	firmware/sticks/build-guest $(@D)

$(WORK)/%.bundle: $(WHEEL) $(call files_in,firmware/tests/venues)
	$(BIN)/foyer build firmware/tests/venues/$* -o $@

$(WHEEL): pyproject.toml $(call files_in,edge_app models tools/foyer_tools) | $(VENV)/.installed
	$(BIN)/pip wheel --quiet --no-deps --wheel-dir dist .

$(DEB): $(WHEEL) $(WORK)/libraries.done firmware/device.toml $(call files_in,firmware/package systemd)
	ZSTD_LEVEL=$(ZSTD_LEVEL) firmware/package/build-deb $(WORK)/host $(WORK)/libraries $(WHEEL) $(VERSION) $@

$(IMAGE): $(DEB) $(WORK)/kernels/$(KERNEL).done $(CERTIFICATE) $(call files_in,firmware/image)
	mkdir -p $(@D)
	$(AS_ARM64) firmware/image/build-image $(WORK)/base $(WORK)/kernels/$(KERNEL) $(DEB) $(CERTIFICATE) $(SYSTEM) $(SLOT) $@

$(UPDATE): $(IMAGE) firmware/build-update
	$(AS_ROOT) firmware/build-update $(SLOT) $(RELEASE_KEY) $@

# The root is compressed already, so the quickest level loses nothing.
$(IMAGE).gz: $(IMAGE)
	gzip -1 <$< >$@
	cd $(@D) && sha256sum $(@F) >$(@F).sha256
