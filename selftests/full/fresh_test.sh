# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# `make test` as the only command on a minimal Debian. Each gives the whole suite to a kernel
# that would not have it otherwise.
#
# timeout: 5400
# alone: each test takes every CPU
. "$root/selftests/lib/fresh.sh"

# check_tests SUITE KERNEL
check_tests()
{
	new_machine "$1"
	# The other release starts from an empty cache, and so fetches and builds everything.
	# shellcheck source=/dev/null
	[[ $1 != "$(. /etc/os-release && echo "$VERSION_CODENAME")" ]] || lend_cache
	type_in "make test KERNEL=$2"
	cp screen "$out/make-test-on-$1"
	assert_grep "^ok \[$2\] trace/record.sh" screen
	assert_grep '^[0-9]{3,} passed, 0 failed' screen
}

test_tests_on_debian_12()
{
	check_tests bookworm 6.1
}

test_tests_on_debian_13()
{
	check_tests trixie 6.18
}
