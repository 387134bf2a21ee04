# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# list, enable, disable and status, against a real kernel's names. The forms of
# patterns and lists are in unit/selection.c.
. "$root/selftests/lib/trace.sh"

# The names that "list" gives, sorted, on one line.
listed()
{
	xtracectl list --csv "$@" | sed '1d; s/,.*//' | sort | xargs
}

test_every_form_at_once()
{
	load_xtrace
	load_subject
	printf '\xef\xbb\xbf# saved on Windows\r\n\r\n  subject_busy [subject]\r\n[never]\r\nfun:subject_s*\r\n' > list
	assert_status 0 xtracectl enable --csv --list - "${sys}getppid,finish_task_switch" 'subject:subject_[los]*' \
		-x subject_other < list
	assert_eq "$(xargs < stdout)" 'changed,enabled 5,5'
	assert_eq "$(listed --enabled | sed 's/.isra.0//')" \
		"$(printf '%s\n' "${sys}getppid" finish_task_switch subject_{busy,leaf,outer} | sort | xargs)"

	xtracectl disable 'subject_[bo]*'
	xtracectl status > said
	assert_grep '^3 functions enabled' said
	assert_grep '^  subject:subject_leaf$' said
}

test_an_error_changes_nothing()
{
	load_xtrace
	printf 'vfs_write\n\nvfs_raed\nct_idle_enter\n' > list
	assert_status 1 xtracectl enable --list list
	assert_grep 'list:3: .*did you mean vfs_read' stderr
	assert_grep "list:4: 'ct_idle_enter' cannot be traced \(noinstr\)" stderr
	assert_nothing_patched
}

test_what_is_no_module_is_not_waited_for()
{
	load_xtrace
	assert_status 1 xtracectl enable 'etx4:*'
	assert_grep 'did you mean ext4' stderr
	assert_status 1 xtracectl enable tcp:tcp_retransmit_skb
	assert_grep 'is a tracepoint.*type tcp_retransmit_skb' stderr
	assert_status 0 xtracectl enable 'xfs.ko:*'
	assert_grep 'xfs is not loaded; waiting' stderr
	unload_subject causes
	defer rm -r "/lib/modules/$(uname -r)/extra"
	install -D -t "/lib/modules/$(uname -r)/extra" "$modules/subjects/causes.ko"
	assert_status 0 xtracectl enable 'causes:*'
}

test_a_set_means_the_same_before_and_after_its_module_loads()
{
	load_xtrace
	unload_subject causes
	xtracectl enable --wait 'causes:causes_s[^lp]*'
	load_subject causes
	assert_eq "$(listed --enabled)" "$(listed 'causes:causes_s[^lp]*')"
	assert_eq "$(listed --enabled)" causes_storm
}

slow_all_of_ftraces_list()
{
	load_xtrace
	# It has a site in noinstr text on purpose.
	unload_subject xsubject
	xtracectl list --csv --list $tracefs/available_filter_functions > listed
	assert_between "$(wc -l < listed)" 30000 200000
}

slow_statics_of_one_name_are_listed_each()
{
	load_xtrace
	xtracectl list --csv s_next > listed
	assert_eq "$(grep -c '^s_next,' listed)" "$(grep -cx s_next $tracefs/available_filter_functions)"
}

slow_a_list_pasted_from_ftrace()
{
	load_xtrace
	grep -E '^(vfs_|__ftrace_invalid)|\[(ext4|jbd2)\]' $tracefs/available_filter_functions > list
	xtracectl enable --list list
	assert_between "$(status_of enabled)" "$(grep -vc __ftrace_invalid list)" "$(wc -l < list)"
}

slow_what_waits_for_a_module_can_be_taken_back()
{
	load_xtrace
	unload_subject causes
	assert_status 0 xtracectl enable --wait 'causes:causes_s*'
	assert_grep 'causes is not loaded; waiting' stderr
	xtracectl disable causes:causes_spin
	load_subject causes
	assert_eq "$(listed --enabled)" 'causes_sleep causes_storm'
	xtracectl disable 'causes:*'
	unload_subject causes
	load_subject causes
	assert_nothing_patched
}

slow_a_source_file()
{
	load_xtrace
	load_subject
	echo 'src:*/subject.c' > list
	assert_status 1 xtracectl enable --list list
	assert_grep 'list:1: .*debug information' stderr
	xtracectl list --csv --list list --source="$modules/subjects/subject.ko" > listed
	assert_grep "^subject_leaf,.*subject\.c,$(grep -n 'long subject_leaf' "$root/selftests/kmod/subject.c" | cut -d: -f1)$" listed
	assert_no_grep vmlinux listed
}
