# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# A minimal Debian, where no package is there by chance.

# new_machine SUITE: in ./machine, with make, this tree, an empty cache, and apt's main suite only.
new_machine()
{
	local mirror

	((EUID == 0)) || skip 'making a scratch root needs root'
	# shellcheck source=scripts/archive.sh
	mirror=${XTRACE_MIRROR:-$(. "$root/scripts/archive.sh" && configured_mirror Debian)}
	mmdebstrap --quiet --mode=root --variant=apt --include=make --dpkgopt=force-unsafe-io \
		"$1" machine "deb $mirror $1 main"
	mkdir machine/xtrace
	git -C "$root" ls-files -z --cached --others --exclude-standard |
		tar -C "$root" --null -T - -c | tar -C machine/xtrace -x
}

# The cache's programs name their own paths, so the machine sees it at the same place.
lend_cache()
{
	# shellcheck source=scripts/cache.sh
	lent=$(. "$root/scripts/cache.sh" && echo "$cache")
	mkdir -p "$lent" "machine$lent"
}

# type_in COMMAND: leaves what it printed in the file "screen".
type_in()
{
	# shellcheck disable=SC2016 # for the inner shell
	unshare --mount --pid --fork --kill-child sh -ec '
		mount --bind machine machine
		mount -t proc proc machine/proc
		mount --rbind /dev machine/dev
		mount --rbind /sys machine/sys
		[ -z "$1" ] || mount --bind "$1" "machine$1"
		exec chroot machine env -i -C /xtrace HOME=/root PATH=/usr/sbin:/usr/bin XTRACE_EMULATE=1 \
			XTRACE_CACHE="$1" sh -ec "$0"' \
		"$1" "${lent:-}" &> screen || fail "'$1' failed:"$'\n'"$(grep -A 12 '^not ok' screen; tail -n 30 screen)"
}
