# SPDX-License-Identifier: GPL-2.0
#
# clang-format and clang-tidy, for all user-space C. Subject modules are kernel code.
# Their verdicts change from version to version, and both Debian releases have 19.

user_c = $(shell find userspace selftests scripts/*.c -name '*.[ch]' ! -path 'selftests/*kmod/*' ! -path 'selftests/*/module/*')
tidied := $(TOOL_SOURCES) $(wildcard userspace/static/*.c scripts/*.c $(addprefix selftests/,$(addsuffix /*.c,abi fuzz helpers lib unit)))

format:
	@clang-format-19 -i $(user_c)

check-format:
	@clang-format-19 --dry-run --Werror $(user_c)

tidy: $(tidied:%.c=build/tidy/%.ok)

# The analyzer would follow each of the harness's assertions both ways, for minutes; and
# each assertion ends in a loop, whose body is the semicolon after it.
build/tidy/selftests/%: private TIDY_OPTIONS := '--checks=-clang-analyzer-*,-bugprone-suspicious-semicolon'

build/tidy/%.ok: %.c .clang-tidy $(shell find userspace uapi selftests/lib -name '*.h') | $(TOOL_GENERATED)
	@mkdir -p $(@D)
	@clang-tidy-19 --quiet $(TIDY_OPTIONS) $< -- $(TOOL_CPPFLAGS) $(TEST_CPPFLAGS) -std=gnu11 \
		-fno-caret-diagnostics -Xclang -analyzer-config -Xclang max-nodes=20000
	@touch $@

.PHONY: format check-format tidy
