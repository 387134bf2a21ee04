# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# The README's commands to build and to try xtrace, on a minimal Debian.
#
# timeout: 2400
. "$root/selftests/lib/fresh.sh"

# assert_not_installed EXTENDED-REGEX
assert_not_installed()
{
	dpkg-query --root=machine -W -f '${Package}\n' > packages
	assert_grep '^libbpf-dev$' packages
	assert_no_grep "^($1)" packages
}

check_build()
{
	new_machine "$1"
	type_in 'make deps && make && ./xtracectl report -i selftests/cli/samples/version-1.data'
	assert_grep '^function +calls' screen
	assert_not_installed 'chromium|golang|qemu|nodejs|busybox|jq|clang-tidy|linux-image'
	type_in 'make static && build/xtracectl-static --version'
}

check_demo()
{
	new_machine "$1"
	type_in 'make demo'
	assert_grep 'calls of [0-9]+ functions .* kernel 6\.12\..* kmod engine' screen
	assert_grep '^vfs_read +[0-9]' screen
	assert_not_installed 'chromium|golang|nodejs|jq|clang-tidy|linux-image'
	type_in 'make demo KERNEL=7.3'
	assert_grep 'calls of [0-9]+ functions .* kernel 7\.3\..* kmod engine' screen
	assert_grep '^vfs_read +[0-9]' screen
	assert_no_grep '^  APT ' screen
}

test_demo_on_arm()
{
	local arch

	new_machine bookworm
	for arch in arm64:arm64 arm:armmp; do
		type_in "make demo ARCH=${arch%:*} && ls build/${arch%:*}/xtracectl build/${arch%:*}/xtrace.ko"
		assert_grep "calls of [0-9]+ functions .* kernel 6\.12\..*-${arch#*:}, kmod engine" screen
		assert_grep '^vfs_read +[0-9]' screen
	done
}

test_build_on_debian_12()
{
	check_build bookworm
}

test_build_on_debian_13()
{
	check_build trixie
}

test_demo_on_debian_12()
{
	check_demo bookworm
}

test_demo_on_debian_13()
{
	check_demo trixie
}
