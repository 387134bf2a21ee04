# SPDX-License-Identifier: GPL-2.0
#
# xtracectl. A folder that needs a library or a generated file says so in a
# build.mk of its own, by adding to these variables.

TOOL_PACKAGES :=
TOOL_LIBS =
TOOL_DEFINES :=
TOOL_GENERATED :=
TOOL_SOURCES := $(filter-out %.bpf.c userspace/static/%,$(sort $(shell find userspace -name '*.c')))
include $(sort $(shell find userspace -mindepth 2 -name build.mk))

CFLAGS ?= -O2 -g
# pkg-config is asked late, so that the targets which install the libraries do not complain of them.
TOOL_CPPFLAGS = -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -D_TIME_BITS=64 $(TOOL_DEFINES) \
	-Iuserspace -Iuapi -I. -Ibuild/generated $(shell pkg-config --cflags $(sort $(TOOL_PACKAGES)))
TOOL_CFLAGS := -std=gnu11 -Wall -Wextra -Wshadow -Wmissing-prototypes -Wformat=2 \
	-Wno-missing-field-initializers $(if $(WERROR),-Werror)
TOOL_LIBS += $(shell pkg-config --libs $(sort $(TOOL_PACKAGES))) -lm -pthread
TOOL_OBJECTS := $(TOOL_SOURCES:%.c=build/tool/%.o)

xtracectl: $(TOOL_OBJECTS)
	@echo "  LD      $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(TOOL_LIBS)

build/tool/%.o: %.c | $(TOOL_GENERATED)
	@echo "  CC      $<"
	@mkdir -p $(@D)
	@$(CC) $(TOOL_CPPFLAGS) $(CPPFLAGS) $(TOOL_CFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

.SECONDARY: $(TOOL_GENERATED)

-include $(TOOL_OBJECTS:.o=.d)
