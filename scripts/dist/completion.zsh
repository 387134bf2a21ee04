#compdef xtracectl
# SPDX-License-Identifier: GPL-2.0

local -a answer candidates

answer=("${(@f)$(${~words[1]} --complete "${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2> /dev/null)}")
case $answer[1] in
files)
	compset -P '--*='
	_files
	;;
command*)
	compset -n $((${answer[1]#command } + 1))
	_normal
	;;
words)
	candidates=("${(@)${(@)answer[2,-1]//:/\\:}/$'\t'/:}")
	_describe xtracectl candidates
	;;
esac
