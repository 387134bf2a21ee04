# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# What each architecture is called by Kbuild, Debian, GCC and QEMU. The scripts run on x86-64.
# A kernel or a tool for another architecture has that as a prefix, as in arm64-6.12.

# choose_arch NAME
# shellcheck disable=SC2034 # for the scripts that source this
choose_arch()
{
	case $1 in
	'' | x86 | x86_64 | amd64)
		arch=x86 debian_arch=amd64 flavour=amd64 triplet=x86_64-linux-gnu
		emulator=x86_64 image=bzImage arch_prefix='' ;;
	arm64 | aarch64)
		arch=arm64 debian_arch=arm64 flavour=arm64 triplet=aarch64-linux-gnu
		emulator=aarch64 image=Image arch_prefix=arm64- ;;
	arm | armhf)
		arch=arm debian_arch=armhf flavour=armmp triplet=arm-linux-gnueabihf
		emulator=arm image=zImage arch_prefix=arm- ;;
	*) die "xtrace has no port to '$1'; the architectures are x86, arm64 and arm" ;;
	esac
}

# choose_arch_of [ARCH-]NAME: leaves NAME in $bare.
choose_arch_of()
{
	if [[ $1 == arm*-* ]]; then choose_arch "${1%%-*}"; else choose_arch x86; fi
	bare=${1#"$arch_prefix"}
}

# kernel_config NAME: the fragment from which a kernel of that name is built, if it is not Debian's.
kernel_config()
{
	local scripts=${BASH_SOURCE[0]%/*} name

	for name in "$arch_prefix$1" "$1"; do
		[[ -e $scripts/kernel-$name.config ]] || continue
		echo "$scripts/kernel-$name.config"
		return
	done
}
