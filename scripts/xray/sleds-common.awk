# SPDX-License-Identifier: GPL-2.0
#
# What the ports share. Each holds a function back: its name, and its count lines in line[].

function fail(why)
{
	print "xtrace-make: " name "(): " why > "/dev/stderr"
	failed = 1
	exit 1
}

function copy_lines(   i)
{
	for (i = 1; i <= count; i++)
		print line[i]
	count = 0
}
