# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# The kernel stops trusting the CPU's counter during a recording, and does so until a reboot.
. "$root/selftests/lib/trace.sh"

test_the_recording_goes_on_and_says_where()
{
	load_subject
	assert_status 0 record --clock counter -f subject_sleep -- \
		drive subject 'sleep 1 100000' distrust 'sleep 1 1000000' 'sleep 1 500000'
	assert_grep '(TSC|counter) was found unstable' stderr
	assert_counts xtrace.data subject_sleep=3
	tally xtrace.data --time "$(xtracectl report --json | sed -n 's/.*"clock_replaced_ns": \([0-9]*\).*/\1/p')ns,"
	assert_between "${cell[subject_sleep.min_ns]}" 495000000 $(($(< /proc/subject) * 101 / 100))
}

test_a_later_recording_takes_mono_and_check_says_why()
{
	load_subject
	act subject distrust
	assert_status 0 record -f subject_leaf -- true
	assert_grep 'using the slower mono clock' stderr
	assert_status 1 record --clock counter -f subject_leaf -- true
	assert_grep "(tsc unstable|stable-counter \(a test's erratum\)); use --clock mono" stderr
	assert_status 0 xtracectl check --csv
	assert_grep "^stable-(tsc,false|counter,false,.*a test's erratum)" stdout
}
