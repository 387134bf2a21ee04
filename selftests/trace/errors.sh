# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# errors on calls that really fail. Each origin is where the kernel's source first
# has that errno, or the function that the compiler inlines that place into.
. "$root/selftests/lib/trace.sh"

add_interfaces()
{
	modprobe -a veth sch_mqprio
	ip link add errors0 numtxqueues 2 type veth peer name errors1
	ip address add 192.0.2.1/24 dev errors0
	ip link set errors0 up
	ip link set lo up
}

# One recording, since patching every function is slow. Each command leaves its pid in NAME.pid.
make_record_failures()
{
	mkdir mountpoint
	head -c 8192 /dev/zero > /scratch/direct
	sync /scratch/direct
	cat > commands <<- 'EOF'
		try() { file=$out/$1.pid; shift; "$@" & echo $! > "$file"; wait; }
		try busybox busybox sh -c 'true < /scratch/missing; true < /scratch/missing'
		try device busybox mount -t ext4 /dev/null mountpoint
		try option busybox mount -t ext4 -o data=nonsense /dev/vda mountpoint
		try type busybox mount -t nonsense none mountpoint
		try cat cat /scratch/gone
		try write dd if=/dev/zero of=/scratch/direct oflag=direct conv=notrunc bs=100 count=1
		try read dd if=/scratch/direct of=/dev/null iflag=direct bs=100 count=1
		try mtu ip link set errors0 mtu 70000
		try format tc qdisc add dev errors0 root mqprio num_tc 1 map 0 queues 9@0 hw 0
		try dump ip route show table 999
	EOF
	add_interfaces
	LC_ALL=C.UTF-8 record -o "$out/errors.data" --args -f '*' -- env out="$out" sh commands
	ip link delete errors0
}

make_record_through_bpf()
{
	needs_bpf
	add_interfaces
	assert_status 2 xtracectl record --engine bpf -o "$out/bpf.data" --args \
		-f 'netlink_{ack,rcv_skb},rtnetlink_rcv_msg,*_set_mtu_ext,do_trace_netlink_extack' -- \
		ip link set errors0 mtu 70000
	ip link delete errors0
}

errors_of()
{
	xtracectl errors --json -i "$out/errors.data" -p "$(< "$out/$1.pid")" > json
}

# assert_error COMMAND ERRNO COUNT REGEX: of the path's end, with spaces between its functions.
assert_error()
{
	errors_of "$1"
	jq -r --arg errno "$2" '.[] | select(.errno == $errno) | "\(.count) \(.path | join(" "))"' json > paths
	assert_eq "$(grep -E " $4\$" paths | awk '{ sum += $1 } END { print sum }')" "$3" "$4, of $(< paths)"
}

# assert_answer COMMAND FILTER: of the first row.
assert_answer()
{
	[[ $arch != arm ]] || skip 'this kernel has no BTF, so arguments have no names'
	errors_of "$1"
	assert_json json ".[0] | .reported and .exit_status > 0 and $2"
}

# fs/namei.c: traverse_mounts(), for a negative dentry. It is inline, as is handle_mounts().
# On 7.3 step_into() is inline too, and has the errno itself when the dentry is cached.
host_open_of_a_missing_file()
{
	local origin='do_filp_open path_openat (open_last_lookups )?step_into'

	[[ $kernel != 7.* ]] || origin='do_file_open path_openat( step_into_slowpath)?'
	assert_error busybox ENOENT 2 "do_sys_openat2 $origin"
}

# block/bdev.c: lookup_bdev(), if !S_ISBLK().
host_mount_of_a_character_device()
{
	assert_error device ENOTBLK 1 "${sys}mount .*vfs_get_tree ext4_get_tree get_tree_bdev.* lookup_bdev"
}

# fs/fs_parser.c: fs_param_is_enum(), through fs_param_bad_value().
host_mount_with_a_bad_option()
{
	assert_error option EINVAL 1 "${sys}mount .* ext4_parse_param __fs_parse fs_param_is_enum"
}

# fs/namespace.c: do_new_mount(), when get_fs_type() gives NULL.
host_mount_of_an_unknown_type()
{
	assert_error type ENODEV 1 "${sys}mount path_mount( do_new_mount)?"
}

# The loader misses files before it, and gettext() after it.
host_cat_of_a_missing_file()
{
	assert_answer cat '.errno == "ENOENT" and .missing == "/scratch/gone"'
	assert_json json 'length > 1 and (.[1:] | all(.routine))'
}

# fs/iomap/direct-io.c. The errno waits in dio->error. On 7.3 a small read takes a shorter way.
host_misaligned_direct_io()
{
	local carried='.errno == "EINVAL" and .origin == "iomap_dio_bio_iter" and .carrier == "iomap_dio_complete"'

	assert_answer write "$carried"
	[[ $kernel != 7.* ]] || carried='.errno == "EINVAL" and (.origin | test("iomap_dio_read_simple"))'
	assert_answer read "$carried"
}

# net/core/dev.c: dev_validate_mtu(), which is inline.
readonly mtu='.errno == "EINVAL" and (.origin | test("^(dev|netif)_(set_mtu_ext|validate_mtu)$")) and
	.message == "mtu greater than device maximum" and .taker == "netlink_ack"'

host_mtu_is_refused_in_an_ack()
{
	assert_answer mtu "$mtu"
}

host_mtu_through_bpf()
{
	needs_bpf
	xtracectl errors --json -i "$out/bpf.data" > json
	assert_json json ".[0] | $mtu"
}

# net/sched/sch_mqprio_lib.c: mqprio_validate_queue_counts(). 6.1 has no message there.
host_a_formatted_message()
{
	[[ $kernel != 6.1 && $kernel != 6.1-* ]] || skip 'this kernel formats no message'
	assert_answer format '(.message | test("Queues 9:0 for TC 0 exceed the 2 TX queues"))'
}

# net/ipv4/fib_frontend.c. The errno goes back in the dump's last message.
host_dump_of_a_missing_table()
{
	assert_answer dump '.origin == "inet_dump_fib" and .message == "ipv4: FIB table does not exist"'
}
