# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# build/xtracectl-static, on a machine that has nothing else: no library, locale or /etc.
. "$root/selftests/lib/trace.sh"

test_records_through_bpf_and_reports()
{
	needs_bpf
	unload_xtrace
	mkdir -p server/{dev,proc,sys}
	cp "$built/build/xtracectl-static" /bin/busybox server
	cat > job <<-'END'
	for folder in dev proc sys; do mount --rbind /$folder server/$folder; done
	chroot server /xtracectl-static record -f ksys_write -- /busybox sh -c \
		'printf é > /proc/self/comm; for i in 1 2 3 4 5 6; do echo; done > /dev/null'
	chroot server /xtracectl-static report --csv > report
	chroot server /xtracectl-static replay > calls
	END
	unshare --mount sh -e job 2> said || fail "$(< said)"
	assert_grep 'using the slower BPF engine' said
	assert_grep '^ksys_write,vmlinux,7,0,' report
	assert_grep é calls
}

host_it_names_no_loader_and_no_library()
{
	readelf --program-headers --dynamic "$built/build/xtracectl-static" > headers
	assert_grep LOAD headers
	assert_no_grep 'INTERP|NEEDED' headers
}
