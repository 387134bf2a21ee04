# SPDX-License-Identifier: GPL-2.0
#
# Turns a page of docs/ into scdoc: headings, lists, code and tables. A table's row
# becomes an entry of a list, because its cells seldom fit a terminal side by side.

function inline(text)
{
	text = escaped(text)
	gsub(/\\\*\\\*/, "`", text)
	gsub(/`/, "*", text)
	while (match(text, /\[[^]]*\]\([^)]*\)/))
		text = substr(text, 1, RSTART - 1) link_text(substr(text, RSTART, RLENGTH)) \
		       substr(text, RSTART + RLENGTH)
	return text
}

function link_text(link)
{
	return substr(link, 2, index(link, "](") - 2)
}

function cells(row, into,    count, i)
{
	gsub(/\\\|/, SUBSEP, row)
	gsub(/^\| *| *\|$/, "", row)
	count = split(row, into, / *\| */)
	for (i = 1; i <= count; i++)
		gsub(SUBSEP, "|", into[i])
	return count
}

function print_row(    cell, count, i, term)
{
	count = cells($0, cell)
	for (i = 1; i < count; i++)
		if (cell[i] != "")
			term = term (term == "" ? "" : ", ") inline((count > 2 ? column[i] " " : "") cell[i])
	print ""
	print_text("", term)
	if (cell[count] != "")
		print_text("\t", inline(cell[count]))
}

indented && !/^(    |$)/ { print "```"; indented = 0 }
/^```/ { print "```"; fenced = !fenced; next }
!fenced && /^    / && !in_item && !indented++ { print "```" }
fenced || indented { print_literal($0); next }

!/^\|/ { in_table = 0 }
/^\|[-|: ]+$/ { next }
/^\|/ && !in_table++ { cells($0, column); next }
/^\|/ { print_row(); next }

/^<!--/ { next }
/^# / { print_heading("#", "DESCRIPTION"); next }
/^## / { print_heading("#", toupper(substr($0, 4))); next }
/^###/ { sub(/^#+ /, ""); print_heading("##", $0); next }
/^$/ { in_item = 0; print; next }
match($0, /^(-|[0-9]+\.) /) { in_item = 1; print (/^-/ ? "- " : ". ") inline(substr($0, RLENGTH + 1)); next }
in_item { sub(/^ +/, ""); print "  " inline($0); next }
{ print_text("", inline($0)) }

function escaped(text)
{
	gsub(/[\\*_]/, "\\\\&", text)
	return text
}

# Many characters mean something at the start of a line, and a space is an error there.
function print_text(indent, text)
{
	sub(/^ +/, "", text)
	print indent (text ~ /^[-#;.|:[`\]]/ ? "\\" : "") text
}

function print_heading(level, text)
{
	printf "\n%s %s\n\n", level, text
}

function print_literal(text)
{
	gsub(/\\/, "&&", text)
	print text
}
