# shellcheck shell=bash disable=SC2119 # tell_of_two_reads needs no more steps
# SPDX-License-Identifier: GPL-2.0
#
# No verb loses a file that was there before it, or writes where it was not told to.
# shellcheck source=selftests/lib/reading.sh
. "$root/selftests/lib/reading.sh"
# shellcheck source=selftests/lib/story.sh
. "$root/selftests/lib/story.sh"

test_an_export_replaces_no_recording()
{
	tell_of_two_reads
	cp xtrace.data kept
	cp xtrace.data other.data
	# shellcheck disable=SC2094 # the mistake under test
	assert_status 1 xtracectl-sanitized export -i - --to folded -o xtrace.data < xtrace.data
	assert_grep 'is the recording itself' stderr
	assert_status 1 xtracectl-sanitized export --to folded -o other.data
	assert_grep 'other.data is a recording' stderr
	cmp kept xtrace.data
	cmp kept other.data
}

test_an_export_replaces_no_xray_log_and_its_map_no_recording()
{
	tell_of_two_reads
	cp xtrace.data other.map
	assert_status 1 xtracectl-sanitized export --to xray -o other
	cmp xtrace.data other.map
	xtracectl-sanitized export --to xray -o log
	xtracectl-sanitized export --to xray -o log
	cat log log.map > kept
	assert_status 1 xtracectl-sanitized export --to folded -o log
	assert_status 1 xtracectl-sanitized export -i log --instr-map log.map --to folded -o log.map
	cat log log.map | cmp - kept
}

has_temporary_file()
{
	compgen -G '.xtracectl-*' > /dev/null
}

test_an_export_that_is_interrupted_or_fails_leaves_the_earlier_file()
{
	{ steps 'task 7 cat' && seq -f 'call %g f' 100000 | sed 'p;p;p;p;p;p;p;p;p'; } | story xtrace.data
	echo precious > earlier.json
	xtracectl-sanitized export -o earlier.json &
	until has_temporary_file; do :; done
	kill $!
	assert_status 143 wait $!
	assert_status 1 prlimit --fsize=4096 xtracectl export -o earlier.json
	assert_grep 'File too large' stderr
	assert_status 1 xtracectl export -p 99999 -o earlier.json
	assert_eq "$(< earlier.json)" precious
	assert_status 1 has_temporary_file
}

test_a_link_is_replaced_and_not_followed()
{
	tell_of_two_reads
	echo precious > victim
	ln -s victim link.folded
	xtracectl-sanitized export -o link.folded
	assert_eq "$(< victim)" precious
	assert_grep '^cat;vfs_read ' link.folded
}

test_the_name_chooses_format_and_compression()
{
	tell_of_two_reads
	xtracectl-sanitized export -o page.HTML
	assert_grep '^<!DOCTYPE|^<!doctype' page.HTML
	xtracectl-sanitized export -o trace.json.gz
	zcat trace.json.gz | cmp - <(xtracectl-sanitized export --to chrome)
	assert_status 2 xtracectl-sanitized export --to folded -o stacks.zst
	assert_grep 'only \.gz' stderr
}

test_a_pipe_is_kept_under_tmpdir()
{
	tell_of_two_reads
	TMPDIR=$PWD/absent assert_status 1 xtracectl-sanitized report -i - < <(cat xtrace.data)
	assert_grep "$PWD/absent" stderr
}
