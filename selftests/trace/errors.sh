# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# errors on calls that really fail. Each origin is where the kernel's source first
# has that errno, or the function that the compiler inlines that place into.

make_record_failures()
{
	mkdir mountpoint
	record -o "$out/errors.data" --args -f '*' --under "do_sys_openat2,${sys}mount" -- busybox sh -c '
		true < /scratch/missing
		true < /scratch/missing
		busybox mount -t ext4 /dev/null mountpoint
		busybox mount -t ext4 -o data=nonsense /dev/vda mountpoint
		busybox mount -t nonsense none mountpoint
		true'
}

# assert_error ERRNO COUNT REGEX: of the path, with spaces between its functions.
assert_error()
{
	xtracectl errors --json -i "$out/errors.data" > json
	jq -r --arg errno "$1" '.[] | select(.errno == $errno) | "\(.count) \(.path | join(" "))"' json > paths
	assert_eq "$(grep -E "^[0-9]+ $3\$" paths | awk '{ sum += $1 } END { print sum }')" "$2" "$3, of $(< paths)"
}

# fs/namei.c: traverse_mounts(), for a negative dentry. It is inline, as is handle_mounts().
# On 7.3 step_into() is inline too, and has the errno itself when the dentry is cached.
host_open_of_a_missing_file()
{
	local origin='do_filp_open path_openat (open_last_lookups )?step_into'

	[[ $kernel != 7.* ]] || origin='do_file_open path_openat( step_into_slowpath)?'
	assert_error ENOENT 2 "do_sys_openat2 $origin"
}

# block/bdev.c: lookup_bdev(), if !S_ISBLK().
host_mount_of_a_character_device()
{
	assert_error ENOTBLK 1 "${sys}mount .*vfs_get_tree ext4_get_tree get_tree_bdev.* lookup_bdev"
}

# fs/fs_parser.c: fs_param_is_enum(), through fs_param_bad_value().
host_mount_with_a_bad_option()
{
	assert_error EINVAL 1 "${sys}mount .* ext4_parse_param __fs_parse fs_param_is_enum"
}

# fs/namespace.c: do_new_mount(), when get_fs_type() gives NULL.
host_mount_of_an_unknown_type()
{
	assert_error ENODEV 1 "${sys}mount path_mount( do_new_mount)?"
}
