# SPDX-License-Identifier: GPL-2.0
#
# What the selftests run. selftests/run asks for the parts that it needs.

SANITIZE_CC ?= clang
SANITIZE_CFLAGS := -O1 -g -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all

# The kselftest harness. Set it to use that of a kernel tree.
KSELFTEST ?= $(shell scripts/fetch tools)/tools/testing/selftests
TEST_CPPFLAGS = -Iselftests -isystem $(KSELFTEST)
# The harness defines functions that it does not declare, with parameters that a test need not use.
TEST_CFLAGS := -Wno-missing-prototypes -Wno-unused-parameter

library_sources := $(filter-out %/main.c,$(TOOL_SOURCES)) $(wildcard selftests/lib/*.c)
helper_folders := selftests/helpers selftests/helpers/$(notdir $(TOOL_PORT))
helpers := $(addprefix build/selftests/bin/,$(basename $(notdir $(wildcard $(helper_folders:=/*.c)))))

build/tool/selftests/%.o build/sanitized/selftests/%.o: \
	private TOOL_CFLAGS += $(TEST_CPPFLAGS) $(TEST_CFLAGS)

build/sanitized/%.o: %.c | $(TOOL_GENERATED)
	@echo "  CC [S]  $<"
	@mkdir -p $(@D)
	@$(SANITIZE_CC) $(TOOL_CPPFLAGS) $(TOOL_CFLAGS) $(SANITIZE_CFLAGS) -MMD -MP -c -o $@ $<

build/tool/library.a: $(library_sources:%.c=build/tool/%.o)
build/sanitized/library.a: $(library_sources:%.c=build/sanitized/%.o)
build/tool/library.a build/sanitized/library.a:
	@mkdir -p $(@D) && rm -f $@ && $(AR) qcs $@ $^

define link-test
	@echo "  LD      $@"
	@mkdir -p $(@D)
	@$(1) -o $@ $^ -Wl,--as-needed $(TOOL_LIBS) -lmnl
endef

build/selftests/unit/%: build/sanitized/selftests/unit/%.o build/sanitized/library.a
	$(call link-test,$(SANITIZE_CC) $(SANITIZE_CFLAGS))

build/selftests/fuzz/%: build/sanitized/selftests/fuzz/%.o build/sanitized/library.a
	$(call link-test,$(SANITIZE_CC) $(SANITIZE_CFLAGS) -fsanitize=fuzzer)

build/selftests/bin/xtracectl-sanitized: $(TOOL_SOURCES:%.c=build/sanitized/%.o)
	$(call link-test,$(SANITIZE_CC) $(SANITIZE_CFLAGS))

build/selftests/abi/%: build/tool/selftests/abi/%.o build/tool/library.a
	$(call link-test,$(CC))

build/selftests/bin/%: build/tool/selftests/helpers/%.o build/tool/library.a
	$(call link-test,$(CC))

build/selftests/bin/%: build/tool/$(lastword $(helper_folders))/%.o
	$(call link-test,$(CC))

helpers: $(helpers)

build/selftests/xray/server: selftests/xray/server.c
	@echo "  CC      $<"
	@mkdir -p $(@D)
	@clang-19 -O2 -fxray-instrument -pthread -o $@ $<

# xtracectl as a 32-bit program, in a tree of links of its own. The result is a script that runs it.
build/xtracectl-32: FORCE
	@mkdir -p build/32 && find build/32 -xtype l -delete
	@cp -rsf $(addprefix $(CURDIR)/,Makefile common kmod scripts selftests uapi userspace) build/32
	@+root=$$(scripts/fetch libraries-32)/root libraries=usr/lib/i386-linux-gnu && \
	PKG_CONFIG_SYSROOT_DIR=$$root PKG_CONFIG_LIBDIR=$$root/$$libraries/pkgconfig:$$root/usr/share/pkgconfig \
		$(MAKE) -s -C build/32 xtracectl CC="clang --target=i686-linux-gnu --sysroot=$$root" CFLAGS=-O0 && \
	printf '#!/bin/sh\nexec %s --library-path %s %s "$$@"\n' "$$root/$$libraries/ld-linux.so.2" \
		"$$root/$$libraries" $(CURDIR)/build/32/xtracectl > $@
	@chmod +x $@

# The architecture of a kernel that scripts/fetch knows.
arch-of = $(if $(filter arm%,$(1)),$(firstword $(subst -, ,$(1))),x86)

# The subject modules for a kernel that scripts/fetch knows: build/6.12/subjects
build/%/subjects: FORCE
	@mkdir -p $@ && find $@ -xtype l -delete
	@cp -sf $(wildcard $(addprefix $(CURDIR)/selftests/kmod/,Kbuild *.[ch] $(call arch-of,$*)/*)) $@
	@+$(MAKE) -s -C $$(scripts/fetch $*)/build M=$(abspath $@) $(KBUILD_OPTIONS) modules
	@selftests/kmod/add-btf $$(scripts/fetch $*) $@

# Those that xtrace-make builds: build/6.12/xray
build/%/xray: FORCE
	@mkdir -p $@ && find $@ -xtype l -delete
	@cp -sf $(addprefix $(CURDIR)/selftests/,xray/module/* kmod/subject.h) $@
	@+scripts/xtrace-make --list $@/list -s -C $$(scripts/fetch $*)/build M=$(abspath $@) modules
	@selftests/xray/spoil-map $@/xsubject.ko $@/spoiled.ko

# The kernel that xtrace-make builds whole is configured for Clang.
build/xray/% build/arm64-xray/%: KBUILD_OPTIONS += CC=clang-19

.PHONY: helpers
.PRECIOUS: build/tool/%.o build/sanitized/%.o

-include $(shell find build/sanitized build/tool/selftests -name '*.d' 2> /dev/null)
