# SPDX-License-Identifier: GPL-2.0
#
# make static: xtracectl as one file. To link a libmnl.a and a libkmod.a of your own, and install
# nothing, make build/xtracectl-static with LIBMNL=-lmnl LIBKMOD=-lkmod.

LIBMNL ?= build/static/libmnl.a
LIBKMOD ?= build/static/libkmod.a

static:
	@scripts/deps build fetch static
	@+$(MAKE) --no-print-directory build/xtracectl-static

# The objects and the libraries are named late: other folders add to both.
.SECONDEXPANSION:
build/xtracectl-static: $$(TOOL_OBJECTS) build/tool/userspace/static/alone.o build/static/elfutils.a \
			$(filter %.a,$(LIBMNL) $(LIBKMOD))
	@echo "  LD      $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -static -s -Wl,--wrap=dlopen,--wrap=getpwuid -o $@ $(filter %.o,$^) \
		-Wl,--start-group $(LIBMNL) $(LIBKMOD) $(filter-out -lmnl -lkmod,$(TOOL_LIBS) \
		$(shell pkg-config --static --libs $(filter-out libkmod,$(sort $(TOOL_PACKAGES))))) \
		build/static/elfutils.a -Wl,--end-group

build/static/elfutils.a: build/tool/userspace/static/elfutils.o
	@mkdir -p $(@D) && $(AR) rcs $@ $<

build/static/libmnl.a:
	@echo "  AR      $@"
	@mkdir -p $(@D)
	@source=$$(scripts/fetch libmnl) && cd $(@D) && \
		$(CC) $(CFLAGS) -I"$$source" -I"$$source/include" -c "$$source"/src/*.c && $(AR) rcs $(@F) *.o

# xtracectl has it read only depmod's indexes, so it needs no decompressor and no OpenSSL.
kmod_options := -D_GNU_SOURCE '-DSYSCONFDIR="/etc"' '-DDISTCONFDIR="/usr/lib"' '-DMODULE_DIRECTORY="/lib/modules"' \
	$(foreach name,DEBUG ELFDBG LOGGING OPENSSL XZ ZLIB ZSTD,-DENABLE_$(name)=0) \
	$(foreach name,DECL_BASENAME NORETURN SECURE_GETENV STATIC_ASSERT STRUCT_STAT_ST_MTIM,-DHAVE_$(name)=1)

build/static/libkmod.a:
	@echo "  AR      $@"
	@mkdir -p $(@D)/kmod
	@source=$$(scripts/fetch kmod) && cd $(@D)/kmod && \
		$(CC) $(CFLAGS) $(kmod_options) -I"$$source" -c "$$source"/shared/*.c \
			$$(ls "$$source"/libkmod/*.c | grep -v libkmod-file-) && $(AR) rcs ../$(@F) *.o

.PHONY: static
