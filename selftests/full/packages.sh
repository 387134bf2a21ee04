# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
# timeout: 2400
#
# xtrace as users get it, from a clone or from the Debian packages, doing its main job
# in a guest once the clone is gone.

# main_job KERNEL SET-UP LOAD: SET-UP prints nothing, and leaves $run to start a command with.
main_job()
{
	local guest

	cat > job <<-END
	set -e
	mount -t tmpfs gone '$root'
	$2
	\$run sh -ec "cd /tmp; $3
		xtracectl enable vfs_read do_sys_openat2 >&2
		xtracectl record --engine kmod -- dd if=/dev/zero of=/dev/null count=5000 status=none
		xtracectl report --json" > /out/report.json
	END
	read -ra guest <<< "${XTRACE_GUEST:-scripts/guest}"
	(here=$PWD && cd "$root" && "${guest[@]}" -k "$1" -t 600 --out "$here" -- env -C / bash /out/job)
	# The dynamic loader reads a few times too.
	assert_between "$(jq '.functions[] | select(.name == "vfs_read").calls' report.json)" 5000 5010
	assert_json report.json '.lost_events == 0 and any(.functions[]; .name == "do_sys_openat2")'
}

test_installed_from_a_clone()
{
	local kernel module

	kernel=$("$root/scripts/fetch" 6.12)
	module=$PWD/prefix/lib/modules/$(< "$kernel/release")/extra/xtrace.ko
	git clone -q "file://$root" clone
	make -C clone install PREFIX="$PWD/prefix" KDIR="$kernel/build"
	rm -rf clone
	main_job 6.12 "PATH=$PWD/prefix/bin:\$PATH" "insmod $module"

	make -C "$root" uninstall PREFIX="$PWD/prefix"
	assert_eq "$(find prefix ! -type d)" '' 'left by uninstall'
}

# A new Debian in ./system, with both kernels and our packages. Only apt's reading of
# their dependencies brings in what they need.
new_system()
{
	local release packages=()

	for release; do
		packages+=(linux-{image,headers}-"$release")
	done
	apt-get indextargets --format 'deb $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Origin: Debian' |
		sort -u > sources.list
	INITRD=No mmdebstrap --mode=root --variant=apt --include="${packages[*]}" \
		--dpkgopt=force-unsafe-io --customize-hook="copy-in $(echo ./*.deb) /tmp" \
		--customize-hook='chroot "$1" sh -c "apt-get install -y --no-install-recommends /tmp/*.deb"' \
		bookworm system sources.list
}

in_system()
{
	unshare --pid --fork --mount-proc=system/proc chroot system "$@"
}

test_installed_from_the_packages()
{
	local kernel release releases=()

	((EUID == 0)) || skip 'making a scratch root needs root'
	grep -q '^12\.' /etc/debian_version || skip 'the packages are tried on Debian 12, with its kernels'
	git clone -q "file://$root" clone
	make -C clone deb
	mv clone/build/*.deb .
	rm -rf clone
	lintian --fail-on error,warning,info ./*.deb

	for kernel in 6.12 6.1; do
		releases+=("$(< "$("$root/scripts/fetch" $kernel)/release")")
	done
	new_system "${releases[@]}"
	in_system dkms status > modules
	for release in "${releases[@]}"; do
		assert_grep "^xtrace/.*, ${release//+/.}, x86_64: installed" modules
		assert_eq "$(in_system modinfo -k "$release" -F signer xtrace)" 'DKMS module signing key'
	done
	for kernel in 6.12 6.1; do
		main_job $kernel "for tree in dev proc sys; do mount --rbind /\$tree $PWD/system/\$tree; done
			run='chroot $PWD/system'" 'modprobe xtrace'
	done

	in_system dpkg --purge xtracectl xtrace-dkms
	assert_eq "$(find system/usr system/var/lib/dkms -name '*xtrace*')" '' 'left by the packages'
}

# The commands are those of docs/install.md.
test_signed_by_hand()
{
	local kernel

	kernel=$("$root/scripts/fetch" 6.12)
	make -s -C "$root" build/6.12/xtrace.ko
	cp "$root/build/6.12/xtrace.ko" .
	sed -n '/^    openssl req/,/mok.der$/p' "$root/docs/install.md" | sh
	"$kernel/build/scripts/sign-file" sha256 mok.key mok.der xtrace.ko
	assert_eq "$(PATH=$PATH:/usr/sbin:/sbin modinfo -F signer ./xtrace.ko)" 'xtrace module signing'
}
