# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# The order of the folders, and that only arch/ knows an architecture.
#
# builds: build/6.12/xtrace.ko

test_the_module()
{
	env -C "$root" scripts/check-layers kmod build/6.12/kmod
}

test_the_tool()
{
	env -C "$root" scripts/check-layers userspace build/tool
}

# plant FILE LINE...: adds to a small module that keeps every rule.
plant()
{
	rm -rf kmod
	mkdir -p common kmod/{arch/x86,log,sled}
	echo 'void xtrace_slow_path(void); void xtrace_rdtsc(void) { xtrace_slow_path(); }' > kmod/arch/x86/cpu.c
	echo 'void xtrace_slow_path(void) {}' > kmod/log/log.c
	echo 'void xtrace_patch(void);' > kmod/sled/patch.h
	echo 'void xtrace_plan(void); void xtrace_patch(void) { xtrace_plan(); }' > kmod/sled/patch.c
	echo 'void xtrace_plan(void) {}' > kmod/sled/plan.c
	mkdir -p "kmod/${1%/*}"
	printf '%s\n' "${@:2}" >> "kmod/$1"
	find kmod -name '*.c' -execdir gcc -I"$PWD/kmod" -fno-pie -c {} +
}

# assert_caught EXTENDED-REGEX
assert_caught()
{
	assert_status 1 "$root/scripts/check-layers" kmod .
	assert_grep "$1" stdout
}

test_planted_faults_are_caught()
{
	plant log/log.c
	"$root/scripts/check-layers" kmod .

	plant log/log.c '#include "sled/patch.h"'
	assert_caught '^kmod/log/log.c: uses kmod/sled/patch.h, of a later folder'
	plant log/log.c 'void xtrace_plan(void); void xtrace_up(void) { xtrace_plan(); }'
	assert_caught '^kmod/log/log.c: uses kmod/sled/plan.c, of a later folder'
	plant sled/plan.c 'void xtrace_patch(void); void xtrace_back(void) { xtrace_patch(); }'
	assert_caught 'cycle'
	plant sled/plan.c '/* As on arm64. */'
	assert_caught '^kmod/sled/plan.c: names an architecture'
	plant sled/plan.c '#include <asm/types.h>'
	assert_caught '^kmod/sled/plan.c: names an architecture'
	plant sled/plan.c 'void calibrate(void) {}'
	assert_caught 'calibrate is global'
	plant log/log.c 'void mutex_lock(void); void xtrace_wait(void) { mutex_lock(); }'
	assert_caught 'runs in NMIs, and calls mutex_lock'
	plant new/file.c '#include "sled/patch.h"'
	assert_caught 'no place in the order'
}
