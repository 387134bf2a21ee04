# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# The user-space C, tests included, and the scripts.
#
# timeout: 900

from_root()
{
	MAKEFLAGS='' make -s -C "$root" "$@"
}

test_clang_format()
{
	from_root check-format
}

test_clang_tidy()
{
	from_root -k tidy
}

test_shellcheck()
{
	cd "$root"
	grep -rlEZ '^#!/bin/(busybox |ba)?sh|^# shellcheck shell=' .ci docs scripts selftests userspace |
		xargs -0 shellcheck -f gcc
}

test_every_source_names_its_licence()
{
	find "$root"/{common,kmod,scripts,selftests,uapi,userspace} -type f \
		\( -name '*.[chS]' -o -name '*.sh' -o -name '*.mk' -o -executable \) \
		-exec grep -L SPDX-License-Identifier {} + > unlicensed || true
	assert_no_grep . unlicensed
}
