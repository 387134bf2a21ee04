# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# Which functions the module can trace, beside those that ftrace can.
. "$root/selftests/lib/trace.sh"

# The lists are compared on the host.
make_lists()
{
	load_xtrace
	cat $tracefs/available_filter_functions > ftrace
	cp ftrace "$out/ftrace-functions"
	xtracectl list --csv > "$out/traceable.csv"
	xtracectl list --csv --refused > "$out/refused.csv"
	cat /proc/kallsyms > symbols
	cp symbols "$out/kallsyms"
}

# Prints, for each function in a list, its address. Aliases and same-named ones make that a set.
addresses_in()
{
	awk -F'[ ,\t]' 'NR == FNR { named[$1]; next } $2 ~ /^[tTwW]$/ && $3 in named { print $1 }' \
		"$1" "$out/kallsyms" | sort -u
}

host_99_percent_of_ftraces_functions_and_a_reason_for_the_rest()
{
	grep -v '^__ftrace_invalid_address\|\[xtrace\]' "$out/ftrace-functions" > functions
	addresses_in functions > ftrace
	addresses_in "$out/traceable.csv" > traceable
	addresses_in "$out/refused.csv" > refused
	assert_between "$(wc -l < ftrace)" 20000 200000
	comm -23 ftrace traceable > missing
	echo "$(wc -l < missing) of $(wc -l < ftrace) cannot be traced"
	assert_between "$(wc -l < missing)" 0 $(($(wc -l < ftrace) / 100))
	comm -23 missing refused | grep -Ff - "$out/kallsyms" > unexplained || true
	assert_no_grep . unexplained
}

host_nothing_in_forbidden_text_is_traceable()
{
	local text start end
	local -A entry=([x86]=entry_SYSCALL_64 [arm64]=ret_to_user [arm]=ret_fast_syscall)
	local -A idle=([x86]=default_idle [arm64]=cpu_idle_poll [arm]=cpu_idle_poll)

	addresses_in "$out/refused.csv" > refused
	addresses_in "$out/traceable.csv" | comm -23 - refused > traceable
	for text in noinstr entry cpuidle kprobes; do
		start=$(awk "\$3 == \"__${text}_text_start\" { print \$1 }" "$out/kallsyms")
		end=$(awk "\$3 == \"__${text}_text_end\" { print \$1 }" "$out/kallsyms")
		[[ $start < $end ]] || [[ $text == kprobes && $start ]]
		awk -v start="x$start" -v end="x$end" '"x" $1 >= start && "x" $1 < end' traceable > inside
		assert_no_grep . inside
	done
	assert_no_grep '^[^,]*,xtrace,' "$out/traceable.csv"
	assert_grep '^ct_nmi_enter,.*,noinstr' "$out/refused.csv"
	assert_grep "^${entry[$arch]},.*,entry" "$out/refused.csv"
	assert_grep "^${idle[$arch]}[,.].*,cpuidle" "$out/refused.csv"
	assert_grep ',xtrace,.*,xtrace' "$out/refused.csv"
}

host_no_padding_symbol_is_listed()
{
	assert_grep '^vfs_read,' "$out/traceable.csv"
	assert_no_grep '^(__pfx_|__cfi_|__ftrace_invalid|0x|,)' "$out/traceable.csv"
}

# A return hook costs twenty times a patched exit.
test_the_hottest_functions_have_patched_exits()
{
	load_xtrace
	xtracectl enable 'security_file_*,vfs_read,vfs_write'
	# arm64 has them inline.
	[[ $arch == arm64 ]] || xtracectl enable '_raw_spin_lock,_raw_spin_lock_irq*,_raw_spin_unlock*'
	assert_between "$(status_of enabled)" 15 100
	assert_eq "$(status_of hooked)" 0 'functions on a return hook'
}
