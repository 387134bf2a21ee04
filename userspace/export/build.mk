# SPDX-License-Identifier: GPL-2.0
TOOL_PACKAGES += libprotobuf-c zlib
TOOL_GENERATED += build/generated/profile.pb-c.h
TOOL_SOURCES += build/generated/profile.pb-c.c

build/generated/%.pb-c.c build/generated/%.pb-c.h: userspace/export/%.proto
	@echo "  PROTOC  $<"
	@mkdir -p $(@D)
	@protoc-c --proto_path=$(<D) --c_out=$(@D) $<

# The assembler includes these, which the compiler's list of dependencies misses.
$(foreach flavour,tool sanitized,build/$(flavour)/userspace/export/html.o): \
	$(wildcard userspace/export/page/*)
