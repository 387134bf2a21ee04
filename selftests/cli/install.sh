# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# make install without the module, the manual pages, and completion in real shells.
# selftests/full/packages.sh has the module and the Debian packages.

install_here()
{
	make -s -C "$root" install-tool PREFIX="$PWD/prefix" > /dev/null
	PATH=$PWD/prefix/bin:$PATH
}

test_staged_and_removed()
{
	local stage="$PWD/a stage" header

	mkdir -p "$stage/usr/bin"
	touch "$stage/usr/bin/bystander"
	(umask 077 && make -s -C "$root" install DESTDIR="$stage" PREFIX=/usr KDIR=)
	"$stage/usr/bin/xtracectl" --version
	"$stage/usr/bin/xtrace-make" --help > /dev/null
	[[ -s $stage/usr/share/man/man8/xtracectl.8 && -s $stage/usr/lib/xtrace/xray/include/xtrace/event.h ]]
	for header in device netlink record; do
		cc -fsyntax-only -I "$stage/usr/include" -xc - <<< "#include <xtrace/$header.h>"
	done
	assert_eq "$(find "$stage" ! -perm -004)" '' 'unreadable to users'
	assert_status 1 grep -rlF "$stage" "$stage"

	make -s -C "$root" uninstall DESTDIR="$stage" PREFIX=/usr
	assert_eq "$(find "$stage" ! -type d)" "$stage/usr/bin/bystander"
}

# render PAGE: into the file "page"
render()
{
	MANWIDTH=100 LC_ALL=C.UTF-8 man --warnings --no-hyphenation -M prefix/share/man "$1" > page 2> warnings
	assert_no_grep . warnings
}

# Verbs and options are taken from the source too, so one that --help forgot is noticed.
test_manual_has_every_verb_and_option()
{
	local verbs options verb option

	install_here
	verbs=$(sed -n 's/^VERB(\([a-z]*\),.*/\1/p' "$root"/userspace/cmd/*.c)
	render xtracectl
	mv page overview
	for verb in $verbs; do
		assert_grep "xtracectl-$verb\(8\)" overview
		render "xtracectl-$verb"
		assert_grep '^EXAMPLES' page
		for option in $(xtracectl "$verb" --help | grep -oE -- '--[a-z-]+'); do
			assert_grep "$option" page
		done
		cat page >> pages
	done
	options=$(grep -rhoP "\\{ \"\\K[a-z-]+(?=\", (OPTION_|'))" "$root/userspace/cmd" | sort -u)
	assert_between "$(wc -l <<< "$options")" 40 1000 options
	for option in $options; do
		assert_grep "--$option" pages
	done

	render xtrace-make
	assert_grep '--threshold N' page
	render xtrace.data
	assert_grep zstd page
}

save_recording()
{
	printf '%s\n' 'task 7 cat' 'call 100 only_in_the_file' | story saved.data
}

# completes TYPED EXPECTED: a tab after TYPED makes the command line EXPECTED.
completes()
{
	rm -f line
	tmux -S tmux send-keys -l "$1"
	tmux -S tmux send-keys Tab C-t
	wait_until test -s line
	assert_eq "$(sed 's/ $//' line)" "$2"
}

# Ctrl-T is bound to saving the command line and clearing it: nothing that is typed is run.
check_completion()
{
	tmux -S tmux -f /dev/null new-session -d -x 200 "$@"
	defer tmux -S tmux kill-server
	wait_until test -e ready

	completes 'xtracectl snap' 'xtracectl snapshot'
	completes 'xtracectl record --max-o' 'xtracectl record --max-overhead'
	completes 'xtracectl record --clock m' 'xtracectl record --clock mono'
	completes 'xtracectl record --engine=b' 'xtracectl record --engine=bpf'
	completes 'xtracectl report -s runn' 'xtracectl report -s runnable'
	completes 'xtracectl status --cs' 'xtracectl status --csv'
	completes 'xtracectl export --to chr' 'xtracectl export --to chrome'
	completes 'xtracectl diff saved.d' 'xtracectl diff saved.data'
	completes 'xtracectl report --input=saved.d' 'xtracectl report --input=saved.data'
	completes 'xtracectl record -f a:b -- xtrace-m' 'xtracectl record -f a:b -- xtrace-make'

	completes 'xtracectl explain -i saved.data only' 'xtracectl explain -i saved.data only_in_the_file'
	completes 'xtracectl enable __x64_sys_getpp' 'xtracectl enable __x64_sys_getppid'
	completes 'xtracectl record -f vfs_read,vmlinux:__x64_sys_getpp' \
		'xtracectl record -f vfs_read,vmlinux:__x64_sys_getppid'
}

test_bash_completes()
{
	install_here
	save_recording
	cat > bashrc <<-'END'
	. /usr/share/bash-completion/bash_completion
	. prefix/share/bash-completion/completions/xtracectl
	bind -x '"\C-t": echo "$READLINE_LINE" > line; READLINE_LINE='
	PROMPT_COMMAND='touch ready'
	END
	check_completion bash --rcfile bashrc
}

test_zsh_completes()
{
	install_here
	save_recording
	cat > .zshrc <<-'END'
	fpath+=($PWD/prefix/share/zsh/site-functions)
	autoload compinit && compinit -u
	save-line() { print -r -- $BUFFER > line; BUFFER= }
	zle-line-init() { touch ready }
	zle -N save-line; zle -N zle-line-init
	bindkey -e '^T' save-line
	END
	check_completion env ZDOTDIR="$PWD" zsh
}
