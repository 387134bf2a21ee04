# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# scripts/deps on other distributions. full/fresh.sh has Debian.

# refused_on OS-RELEASE-LINE...
refused_on()
{
	mkdir -p scripts docs bin
	cp -r "$root"/scripts/{cache.sh,packages} scripts
	cp "$root/docs/install.md" docs
	printf '%s\n' "$@" > os-release
	sed "s|/etc/os-release|$PWD/os-release|g" "$root/scripts/deps" > scripts/deps
	printf '#!/bin/sh\ntouch %q/ran-apt\n' "$PWD" | install /dev/stdin bin/apt-get
	PATH=$PWD/bin:$PATH assert_status 1 bash scripts/deps build
	[[ ! -e ran-apt ]]
}

test_it_stops_and_gives_the_manuals_command()
{
	refused_on ID=fedora 'PRETTY_NAME="Fedora Linux 43"'
	assert_grep 'this is Fedora Linux 43' stderr
	assert_grep '^  sudo dnf install .*libbpf-devel' stderr
	refused_on ID=ubuntu ID_LIKE=debian
	assert_grep '^  sudo apt install .*libbpf-dev' stderr
	refused_on ID=manjaro ID_LIKE=arch
	assert_grep '^  sudo pacman .*libbpf' stderr
}

test_an_unknown_distribution_gets_debians_names()
{
	refused_on ID=gentoo
	assert_grep '^  your names for: .*libbpf-dev' stderr
}
