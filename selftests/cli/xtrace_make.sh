# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# xtrace-make on stock headers, judged by binutils and by `xtracectl list --binary`.

xtrace_make=$root/scripts/xtrace-make

# build KERNEL TARGET [OPTION...]: selftests/xray/marks.c, with no word from the compiler or objtool.
build()
{
	cp -u "$root/selftests/xray/marks.c" .
	echo 'obj-m := marks.o' > Kbuild
	assert_status 0 "$xtrace_make" "${@:3}" -C "$("$root/scripts/fetch" "$1")/build" M="$PWD" "$2"
	assert_no_grep 'warning|objtool' stderr
}

# What has a site, as "name" for a sled, "name=arg1", or "name=fentry".
sites()
{
	xtracectl list --binary marks.ko --json |
		jq -r '[.[] | .name + if .sleds != "xray" then "=fentry" elif .logs_argument then "=arg1" else "" end] |
		       sort | join(" ")'
}

# The functions whose code holds a match of the regular expression.
functions_with()
{
	objdump -dr marks.ko | awk -v pattern="$1" '/>:$/ { name = substr($2, 2, length($2) - 3) }
		$0 ~ pattern && !seen[name]++ { print name }' | LC_ALL=C sort | xargs
}

assert_inlining_contract()
{
	assert_eq "$(nm marks.ko | awk '$3 ~ /_in_/ && $3 !~ /^__pfx/ { print $3 }' | xargs)" \
		'marked_in_plain plain_in_marked' 'what stayed out of line'
}

assert_mitigated()
{
	assert_eq "$(functions_with '\tret|\t(call|jmp) +\\*')" '' 'bare returns and indirect branches'
	assert_eq "$(functions_with __x86_indirect_thunk)" indirect
	objdump -h marks.ko > sections
	assert_grep ' \.return_sites ' sections
	assert_grep ' \.retpoline_sites ' sections
}

check_sleds()
{
	local traced='always indirect logs looping plain plain_caller plain_in_marked'

	build "$1" modules
	assert_eq "$(functions_with ':\teb 09 ')" "$traced" sleds
	assert_eq "$(functions_with __fentry__)" "$traced" 'fentry sites'
	assert_eq "$(sites)" "${traced/logs/logs=arg1}"
	assert_inlining_contract
	assert_mitigated
	objdump -d marks.ko | grep -A 2 -P '\tcs jmp' > retpoline
	assert_grep int3 retpoline
}

test_sleds_on_6_1()
{
	check_sleds 6.1
}

test_sleds_on_6_12()
{
	check_sleds 6.12
	assert_eq "$(nm marks.ko | grep -c ' __pfx_plain$')" 1 'padding for call-depth tracking'
}

test_sleds_on_7_3()
{
	check_sleds 7.3
}

test_gcc_gives_the_same_guarantee()
{
	local kernel traced='indirect looping plain plain_caller plain_in_marked'

	for kernel in 6.1:gcc-12 6.12:gcc-12 7.3:gcc-14; do
		# 7.3's resolve_btfids fails on this module, under plain make too.
		build "${kernel%:*}" modules --gcc CONFIG_DEBUG_INFO_BTF_MODULES= \
			"CC=$("$root/scripts/fetch" "${kernel#*:}")/root/usr/bin/${kernel#*:}"
		assert_eq "$(functions_with __fentry__)" "$traced"
		assert_eq "$(sites)" "${traced// /=fentry }=fentry"
		assert_inlining_contract
		assert_mitigated
	done
}

slow_sleds_on_arm()
{
	local kernel

	for kernel in arm64-6.12 arm-6.12; do
		build $kernel modules
		assert_eq "$(sites)" 'always indirect logs=arg1 looping plain plain_caller plain_in_marked' $kernel
		assert_inlining_contract
		build $kernel clean
	done
}

slow_gcc_leaves_no_site_in_a_marked_function_on_arm()
{
	local traced='indirect looping plain plain_caller plain_in_marked'

	build arm64-6.12 modules --gcc "CC=$("$root/scripts/fetch" arm64-gcc-12)/root/usr/bin/aarch64-linux-gnu-gcc-12"
	assert_eq "$(sites)" "${traced// /=fentry }=fentry"
	assert_inlining_contract
	build arm-6.12 modules --gcc "CC=$("$root/scripts/fetch" arm-gcc-12)/root/usr/bin/arm-linux-gnueabihf-gcc-12"
	assert_eq "$(sites)" 'indirect=fentry looping=fentry plain=fentry plain_caller=fentry'
}

# What the docs say of a binary that was built without xtrace-make.
test_plain_make_leaves_a_site_in_a_marked_function()
{
	xtrace_make='make' build 6.12 modules
	[[ $(functions_with __fentry__) == *marked_no_profile* ]]
}

# In one folder, so that this also shows that other settings cause a rebuild.
test_lists_and_threshold()
{
	printf '[never]\nfun:*\n[always]\nfun:plain*\nfun:looping=arg1\nfun:never\nfun:marked_*\n' > list
	build 6.12 modules --list list
	assert_eq "$(sites)" 'always logs=arg1 looping=arg1 plain plain_caller plain_in_marked'

	echo 'src:marks.c' > never
	build 6.12 modules --never never
	assert_eq "$(sites)" 'always logs=arg1'

	echo 'fun:indirect' > always
	echo 'fun:looping' > never
	build 6.12 modules --threshold 200 --always always --never=never
	assert_eq "$(sites)" 'always indirect logs=arg1'

	build 6.12 modules --threshold 200 --always always --never=never
	assert_no_grep 'CC \[M\]' stdout
}

test_a_list_as_people_save_it()
{
	printf '\xef\xbb\xbf# ours\r\n\r\n [ Never ] \r\n\tfun: *  # all\r\n[always]\r\n' > list
	printf 'plain [marks]\r\nindirect.isra.0, plain_caller\xc2\xa0\rfun:looping = arg1' >> list
	build 6.1 modules --list - < list
	assert_eq "$(sites)" 'always indirect logs=arg1 looping=arg1 plain plain_caller'
}

test_a_bad_list_is_refused_by_line()
{
	local line

	for line in '[nevr]' 'fn:plain' 'fun:' 'fun:a[' 'fun:a b' 'fun:plain=arg2' 'src:a.c=arg1'; do
		printf '# first\n%s\n' "$line" > list
		assert_status 1 "$xtrace_make" --list list --version
		assert_grep '^xtrace-make: list:2: ' stderr
	done
	echo fun:plain | iconv -t UTF-16 > list
	assert_status 1 "$xtrace_make" --list list
	assert_grep 'save it as UTF-8' stderr
	assert_status 1 "$xtrace_make" --list absent
	assert_grep 'cannot read the list absent' stderr
}

test_wrong_usage()
{
	assert_status 2 "$xtrace_make" --threshold many
	assert_status 2 "$xtrace_make" --list
	assert_status 2 "$xtrace_make" --gcc --threshold 5
	assert_status 0 "$xtrace_make" --help
	assert_grep '^usage: xtrace-make' stdout
}

test_it_says_what_the_compiler_lacks()
{
	# As Clang 14 answers.
	cat > old-clang <<-'END'
	#!/bin/sh
	case "$*" in *-mfunction-return=*) exit 1 ;; esac
	exec clang-19 "$@"
	END
	chmod +x old-clang
	assert_status 1 "$xtrace_make" CC=./old-clang --version
	assert_grep 'return thunks \(-mfunction-return=thunk-extern\)' stderr
	assert_no_grep '\(-fxray-instrument\)' stderr
	assert_eq "$(< stdout)" '' 'what make printed'
	assert_status 1 "$xtrace_make" CC=gcc
	assert_grep 'XRay \(-fxray-instrument\)' stderr
	assert_status 1 "$xtrace_make" CC=clang-0
	assert_grep 'no clang-0 on PATH' stderr
}

test_a_compile_error_fails_the_build()
{
	echo 'int broken(void) { return undeclared; }' > broken.c
	echo 'obj-m := broken.o' > Kbuild
	assert_status 2 "$xtrace_make" -C "$("$root/scripts/fetch" 6.1)/build" M="$PWD" modules
	assert_grep 'broken.c:1:.*undeclared' stderr
	[[ ! -e broken.o ]]
}

# A kernel with no return thunks or retpolines still has its traps against straight-line speculation.
test_returns_are_trapped_without_thunks()
{
	# shellcheck disable=SC2016 # make's variable
	echo 'all: ; $(CC) -D__KERNEL__ -O2 -pg -mfentry -mharden-sls=all -c -o plain.o plain.c' > Makefile
	echo 'int f(int (*g)(void)) { return g ? g() : 1; } __attribute__((no_instrument_function)) void h(void) {}' > plain.c
	assert_status 0 "$xtrace_make"
	assert_eq "$(objdump -d plain.o | grep -A 1 -P '\tret|\tjmp +\*' | grep -oE 'ret|jmp|int3' | sort | xargs)" \
		'int3 int3 int3 jmp ret ret'
}

test_it_works_when_installed()
{
	mkdir -p prefix/{bin,lib}
	cp -RL "$root"/scripts/{xtrace-make,xray} prefix/lib
	ln -s ../lib/xtrace-make prefix/bin
	xtrace_make=$PWD/prefix/bin/xtrace-make build 6.12 marks.o
	assert_no_grep "$root/(scripts|uapi)" .marks.o.cmd
	assert_grep prefix/lib/xray/include/xtrace/event.h .marks.o.cmd
}

test_list_reads_a_compressed_module_and_refuses_other_files()
{
	build 6.1 modules
	xz -k marks.ko
	xtracectl list --binary marks.ko.xz --json 'marks:pl*' -x '*_in_*' > list.json
	assert_json list.json '[.[] | [.module, .name]] | sort == [["marks", "plain"], ["marks", "plain_caller"]]'
	zstd -q marks.ko
	xtracectl list --binary marks.ko.zst --json 'marks:pl*' -x '*_in_*' | cmp - list.json
	clang-19 -target riscv64-linux-gnu -fpatchable-function-entry=2 -c -o other.ko -xc - <<< 'void f(void) {}'
	assert_status 1 xtracectl list --binary other.ko
	assert_grep x86-64 stderr
	assert_status 1 xtracectl list --binary marks.c
	assert_grep 'marks.c is not a little-endian ELF file' stderr
}
