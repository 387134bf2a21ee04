# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# Downloads from Debian's archive into the current directory. apt runs with sources and lists
# of its own, so the machine's suites, pins and installed packages have no effect.

# The mirror that the machine's apt has for the archive with this label.
configured_mirror()
{
	# shellcheck disable=SC2016 # apt's variable, not the shell's
	apt-get indextargets --format '$(REPO_URI)' "Label: $1" | sed -n '1s|/$||p'
}

# bookworm's newest kernels are in its security archive.
write_sources()
{
	local key='[signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]'
	local mirror=${XTRACE_MIRROR:-$(configured_mirror Debian)} security=''

	[[ $mirror ]] || die "apt knows no mirror of Debian; run 'apt-get update', or name one in XTRACE_MIRROR"
	[[ ${XTRACE_MIRROR:-} ]] || security=$(configured_mirror Debian-Security)
	case $1 in
	bookworm)
		echo "deb $key $mirror bookworm main"
		echo "deb $key ${security:-${mirror%/}-security} bookworm-security main" ;;
	trixie)
		echo "deb $key $mirror trixie main"
		echo "deb $key $mirror trixie-backports main"
		echo "deb-src $key $mirror trixie-backports main" ;;
	trixie-source)
		echo "deb-src $key $mirror trixie main" ;;
	esac
}

# open_suite SUITE [ARCHITECTURE]: the functions below then read it. One process at a time has its lists.
open_suite()
{
	local state=${cache:?}/apt/$1${2:+-$2}

	mkdir -p "$state"/{lists/partial,empty}
	exec 8> "$state/lock"
	flock 8
	write_sources "$1" > "$state/sources.list"
	: > "$state/status"
	apt_options=(-o "Dir::Etc::SourceList=$state/sources.list" -o "Dir::Etc::SourceParts=$state/empty"
		     -o Dir::Etc::Preferences=/dev/null -o "Dir::Etc::PreferencesParts=$state/empty"
		     -o "Dir::State=$state" -o "Dir::State::Status=$state/status" -o "Dir::Cache=$state"
		     -o Dir::Cache::pkgcache=pkgcache.bin -o Acquire::Languages=none -o Acquire::Retries=3
		     -o APT::Default-Release= -o "APT::Sandbox::User=$(id -un)")
	[[ -z ${2:-} ]] || apt_options+=(-o "APT::Architecture=$2" -o "APT::Architectures=$2")
	archive_get --error-on=any update
}

close_suite()
{
	exec 8>&-
}

archive_get()
{
	apt-get -qq "${apt_options[@]}" "$@"
}

archive_cache()
{
	LC_ALL=C apt-cache "${apt_options[@]}" "$@"
}

# newest_package EXTENDED-REGEX: prints nothing if no name matches.
newest_package()
{
	archive_cache pkgnames | sed -nE "/^$1\$/p" | sort -V | tail -n 1
}

# dependencies PACKAGE EXTENDED-REGEX
dependencies()
{
	archive_cache depends "$1" | sed -nE "s/^ *Depends: ($2.*)/\1/p"
}

download_with_dependencies()
{
	mkdir partial
	archive_get -o "Dir::Cache::Archives=$PWD" install --download-only --no-install-recommends "$@"
	rm -r partial lock
}

# Unpacks what was downloaded into root/, whose links to folders stay.
unpack_packages()
{
	local deb

	mkdir -p root
	for deb in ./*.deb; do
		dpkg-deb --fsys-tarfile "$deb" | tar -x -C root --keep-directory-symlink
		rm "$deb"
	done
}

# bind_programs ROOT DIRECTORY...: a program of one Debian release needs that release's
# libraries. Each program in the directories becomes a script that runs it with those in ROOT.
bind_programs()
{
	local libraries=$1/usr/lib/x86_64-linux-gnu:$1/lib/x86_64-linux-gnu loader program magic

	loader=$(find "$1" -name ld-linux-x86-64.so.2 -type f)
	find "${@:2}" -type f -perm -u+x ! -name '*.so*' -print0 | sort -z |
		while IFS= read -rd '' program; do
			LC_ALL=C read -rn 4 magic < "$program" || true
			[[ $magic == $'\x7fELF' ]] || continue
			mv "$program" "$program.elf"
			# shellcheck disable=SC2016 # for the script
			printf '#!/bin/sh\nexec %s --library-path %s --argv0 "$0" %s "$@"\n' \
				"${loader@Q}" "${libraries@Q}" "${program@Q}.elf" > "$program"
			chmod +x "$program"
		done
}
