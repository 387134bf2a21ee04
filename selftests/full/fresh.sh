# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# The README's commands on a minimal Debian, where no package is there by chance.
#
# timeout: 5400
# alone: each test takes every CPU

# new_machine SUITE: in ./machine, with make, this tree, an empty cache, and apt's main suite only.
new_machine()
{
	local mirror

	((EUID == 0)) || skip 'making a scratch root needs root'
	# shellcheck source=scripts/archive.sh
	mirror=${XTRACE_MIRROR:-$(. "$root/scripts/archive.sh" && configured_mirror Debian)}
	mmdebstrap --quiet --mode=root --variant=apt --include=make --dpkgopt=force-unsafe-io \
		"$1" machine "deb $mirror $1 main"
	mkdir machine/xtrace
	git -C "$root" ls-files -z --cached --others --exclude-standard |
		tar -C "$root" --null -T - -c | tar -C machine/xtrace -x
}

# type_in COMMAND: leaves what it printed in the file "screen".
type_in()
{
	# shellcheck disable=SC2016 # for the inner shell
	unshare --mount --pid --fork --kill-child sh -ec '
		mount --bind machine machine
		mount -t proc proc machine/proc
		mount --rbind /dev machine/dev
		mount --rbind /sys machine/sys
		exec chroot machine env -i -C /xtrace HOME=/root PATH=/usr/sbin:/usr/bin XTRACE_EMULATE=1 sh -ec "$0"' \
		"$1" &> screen || fail "'$1' failed:"$'\n'"$(grep -A 12 '^not ok' screen; tail -n 30 screen)"
}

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

check_tests()
{
	new_machine "$1"
	type_in 'make test'
	assert_grep '^[0-9]{3,} passed, 0 failed' screen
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

test_tests_on_debian_12()
{
	check_tests bookworm
}

test_tests_on_debian_13()
{
	check_tests trixie
}
