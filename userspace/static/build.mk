# SPDX-License-Identifier: GPL-2.0
#
# make static: xtracectl as one file. To link a libmnl.a of your own, and install
# nothing, make build/xtracectl-static with LIBMNL=-lmnl.

LIBMNL ?= build/static/libmnl.a

static:
	@scripts/deps build fetch static
	@+$(MAKE) --no-print-directory build/xtracectl-static

# The objects and the libraries are named late: other folders add to both.
.SECONDEXPANSION:
build/xtracectl-static: $$(TOOL_OBJECTS) build/tool/userspace/static/alone.o build/static/elfutils.a \
			$(filter %.a,$(LIBMNL))
	@echo "  LD      $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -static -s -Wl,--wrap=dlopen,--wrap=getpwuid -o $@ $(filter %.o,$^) \
		-Wl,--start-group $(LIBMNL) $(filter-out -lmnl,$(TOOL_LIBS) \
		$(shell pkg-config --static --libs $(sort $(TOOL_PACKAGES)))) build/static/elfutils.a -Wl,--end-group

build/static/elfutils.a: build/tool/userspace/static/elfutils.o
	@mkdir -p $(@D) && $(AR) rcs $@ $<

build/static/libmnl.a:
	@echo "  AR      $@"
	@mkdir -p $(@D)
	@source=$$(scripts/fetch libmnl) && cd $(@D) && \
		$(CC) $(CFLAGS) -I"$$source" -I"$$source/include" -c "$$source"/src/*.c && $(AR) rcs $(@F) *.o

.PHONY: static
