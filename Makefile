# SPDX-License-Identifier: GPL-2.0

KDIR ?= $(wildcard /lib/modules/$(shell uname -r)/build)

all: xtracectl $(if $(KDIR),xtrace.ko,no-headers)

include userspace/build.mk
include kmod/build.mk
include selftests/build.mk
include selftests/bench/build.mk
include scripts/lint.mk
include scripts/dist/build.mk

no-headers:
	@echo "Built the tool only: xtrace.ko needs the kernel's headers." >&2
	@echo "Install linux-headers-$$(uname -r), or give KDIR=." >&2

deps:
	@scripts/deps build

TEST_LISTS := build consumers fetch guest kernel static test xray

# These build in a make of their own, which sees the packages just installed.
demo:
	@ARCH='$(ARCH)' scripts/demo $(KERNEL)

test:
	@scripts/deps $(TEST_LISTS)
	@env -u ARCH selftests/run $(if $(filter arm%,$(ARCH)),-k $(ARCH)-$(or $(KERNEL),6.12),$(if $(KERNEL),-s $(KERNEL)))

# full/fresh_test.sh runs `make test`, so the rest is what that leaves out.
test-full:
	@[ $$(id -u) = 0 ] || { echo 'make test-full needs root, to make scratch roots' >&2; exit 1; }
	@scripts/deps $(TEST_LISTS) dist
	@selftests/run --full -r full trace abi lint/module.sh unit fuzz full

test-kernels:
	@scripts/deps $(TEST_LISTS)
	@selftests/run --full -r kernels

test-soak:
	@scripts/deps $(TEST_LISTS)
	@TEST_LOADS=20 TEST_SOAK_SECONDS=1200 TEST_FUZZ_SECONDS=120 \
		selftests/run --full full/cycles.sh full/soak.sh fuzz

lint:
	@scripts/deps build test
	@selftests/run lint

clean:
	rm -rf build xtrace.ko xtracectl

.PHONY: all deps demo test test-full test-kernels test-soak lint clean no-headers FORCE
.DELETE_ON_ERROR:
