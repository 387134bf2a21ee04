# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0

_xtracectl()
{
	# shellcheck disable=SC2034 # _init_completion sets all four
	local cur prev words cword reply fixed i

	_init_completion -n := || return
	mapfile -t reply < <("${words[0]/#\~\//$HOME/}" --complete "${words[@]:1:cword-1}" "$cur" 2> /dev/null)
	case ${reply[0]} in
	files)
		compopt -o default
		;;
	command*)
		# bash's own words are split at : and =, so their numbers differ.
		for ((i = 1; i < COMP_CWORD; i++)); do
			[[ ${COMP_WORDS[i]} != -- ]] || break
		done
		_command_offset $((i + 1))
		;;
	words)
		# Readline replaces only what follows an open quote, or else the last : or =.
		fixed=${cur%"${cur##*[:=]}"}
		[[ $cur != *[\'\"]* ]] || fixed=${cur%"${cur#*[\'\"]}"}
		reply=("${reply[@]:1}")
		reply=("${reply[@]%%$'\t'*}")
		COMPREPLY=("${reply[@]#"$fixed"}")
		;;
	esac
}

complete -F _xtracectl xtracectl
