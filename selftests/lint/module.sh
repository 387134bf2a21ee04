# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# The kernel's own checkers, on the module.

test_checkpatch()
{
	local tools

	tools=$("$root/scripts/fetch" tools)
	cd "$root"
	# It takes lists of X() for expressions, and a uapi header cannot use the kernel's attributes.
	find common kmod uapi -name '*.[chS]' -print0 | xargs -0 "$tools/scripts/checkpatch.pl" \
		--no-tree --quiet --terse --no-summary --show-types --file \
		--ignore COMPLEX_MACRO,TRAILING_SEMICOLON,MACRO_ARG_UNUSED,PREFER_DEFINED_ATTRIBUTE_MACRO
}

# build_cleanly KERNEL MAKE-ARGUMENT...
build_cleanly()
{
	local headers

	headers=$("$root/scripts/fetch" "$1")
	cp -rs "$root"/{Kbuild,common,kmod,uapi} .
	MAKEFLAGS='' make -s -C "$headers/build" M="$PWD" W=1 "${@:2}" &> log || fail "$(< log)"
	# sparse also has things to say of the kernel's own headers.
	grep -vF "$headers" log > ours || true
	assert_no_grep 'warning|error' ours
	[[ $1 == arm* ]] || "$root/scripts/check-indirect-calls" xtrace.ko
}

slow_warnings_sparse_objtool_and_indirect_calls_on_6_1()
{
	build_cleanly 6.1 C=1 modules
}

test_warnings_sparse_objtool_and_indirect_calls_on_6_12()
{
	build_cleanly 6.12 C=1 modules
}

# check_port ARCH: its own files, which take in all of its headers.
check_port()
{
	local objects

	mapfile -t objects < <(cd "$root" && find "kmod/arch/$1" kmod/arch/common -maxdepth 1 -name '*.c' | sed 's/c$/o/')
	build_cleanly "$1-6.12" C=1 "${objects[@]}"
}

test_warnings_and_sparse_on_the_arm64_port()
{
	check_port arm64
}

test_warnings_and_sparse_on_the_arm_port()
{
	check_port arm
}

slow_warnings_and_sparse_on_arm64()
{
	build_cleanly arm64-6.12 C=1 modules
}

slow_warnings_and_sparse_on_arm()
{
	build_cleanly arm-6.12 C=1 modules
}

test_an_arm_kernel_that_is_not_supported_stops_the_build()
{
	local flag headers

	headers=$("$root/scripts/fetch" arm-6.12)/build
	cp -rs "$root"/{Kbuild,common,kmod,uapi} .
	for flag in CONFIG_THUMB2_KERNEL:CONFIG_THUMB2_KERNEL __LINUX_ARM_ARCH__=6:ARMv7; do
		MAKEFLAGS='' assert_status 2 make -s -C "$headers" M="$PWD" "CFLAGS_kmod/arch/arm/init.o=-D${flag%:*}" \
			kmod/arch/arm/init.o
		assert_grep "#error \"xtrace .*${flag#*:}" stderr
	done
}

# Debian's sparse cannot parse the headers of 6.18 and later.
slow_warnings_objtool_and_indirect_calls_on_7_3()
{
	build_cleanly 7.3 modules
}

test_a_feature_test_that_compiles_in_neither_form_stops_the_build()
{
	cp -r "$root"/{Kbuild,common,kmod,uapi} .
	sed -i '1a #include <linux/no_such_header.h>' kmod/compat/feature/kallsyms_module.c
	MAKEFLAGS='' assert_status 2 make -s -C "$("$root/scripts/fetch" 7.3)/build" M="$PWD" modules
	assert_grep 'no_such_header.h: No such file' stderr
	assert_grep 'kallsyms_module.c compiles in neither form' stderr
	[[ ! -e xtrace.o ]]
}

test_planted_indirect_calls_are_caught()
{
	local flags

	cat > planted.c <<-'END'
	int (*unexported)(void);
	int by_call(void) { return unexported() + 1; }
	int by_jump(void) { return unexported(); }
	int direct(void) { return by_call() + 1; }
	END
	for flags in -mindirect-branch={keep,thunk-extern}; do
		gcc -O2 -fno-inline -fno-pie -fcf-protection=none "$flags" -c planted.c
		assert_status 1 "$root/scripts/check-indirect-calls" planted.o
		assert_eq "$(cut -d: -f1 stdout | xargs)" '<by_call> <by_jump>' "$flags"
	done
}
