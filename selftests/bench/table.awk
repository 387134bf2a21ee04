# SPDX-License-Identifier: GPL-2.0
#
# Lays out figures.tsv and the rows' results: a block for each figure, a line for each
# tracer, a column for each kernel. Ratios are to the block's first line, which is xtrace's.

BEGIN {
	FS = "\t"
	nr_kernels = split(kernels, kernel_name, " ")
}

/^#/ { next }

NR == FNR {
	if (!($1 in title)) {
		name[++nr_figures] = $1
		title[$1] = $4
	}
	if ($2 != "-") {
		target[$1, ++nr_aims[$1]] = $2
		binds[$1, nr_aims[$1]] = " " $3 " "
	}
	next
}

{
	if (!(($1, $2) in seen))
		tracer[$1, seen[$1, $2] = ++nr_tracers[$1]] = $2
	value[$1, $2, kernel] = $3 + 0
}

function number(x)
{
	return sprintf(x >= 100 || x == int(x) ? "%.0f" : x >= 10 ? "%.1f" : "%.2f", x)
}

function cell(figure, who, k,    first, ratio)
{
	if (!((figure, who, k) in value))
		return sprintf("%10s %9s", "-", "")
	first = tracer[figure, 1]
	if (who != first && first ~ /^xtrace/ && (figure, first, k) in value && value[figure, first, k] > 0)
		ratio = "(" number(value[figure, who, k] / value[figure, first, k]) "x)"
	return sprintf("%10s %-9s", number(value[figure, who, k]), ratio)
}

function meets(x, relation, limit)
{
	return relation == "<=" ? x <= limit : relation == "<" ? x < limit : x >= limit
}

# A target is "<= 56", ">= 20" or "< bpf-ring". It binds the first line, and each "xtrace OPTION".
function verdict(figure, aim, k,    part, limit, met, t, who)
{
	split(target[figure, aim], part, " ")
	if (tracer[figure, 1] !~ /^xtrace/ || !((figure, tracer[figure, 1], k) in value) ||
	    (part[2] ~ /^[a-z]/ && !((figure, part[2], k) in value)))
		return "-"
	limit = part[2] ~ /^[a-z]/ ? value[figure, part[2], k] : part[2] + 0
	met = 1
	for (t = 1; t <= nr_tracers[figure]; t++) {
		who = tracer[figure, t]
		if ((t == 1 || who ~ /^xtrace /) && (figure, who, k) in value)
			met = met && meets(value[figure, who, k], part[1], limit)
	}
	if (!index(binds[figure, aim], " " k " "))
		return met ? "(met)" : "(missed)"
	nr_targets++
	nr_met += met
	return met ? "met" : "MISSED"
}

function print_line(label, cells)
{
	sub(/ +$/, "", cells)
	printf "  %-28s%s\n", label, cells
}

END {
	for (k = 1; k <= nr_kernels; k++)
		heading = heading sprintf("%10s %9s", kernel_name[k], "")
	print_line("", heading)

	for (f = 1; f <= nr_figures; f++) {
		figure = name[f]
		if (!nr_tracers[figure])
			continue
		print title[figure]
		for (t = 1; t <= nr_tracers[figure]; t++) {
			cells = ""
			for (k = 1; k <= nr_kernels; k++)
				cells = cells cell(figure, tracer[figure, t], kernel_name[k])
			print_line(tracer[figure, t], cells)
		}
		for (aim = 1; aim <= nr_aims[figure]; aim++) {
			cells = ""
			for (k = 1; k <= nr_kernels; k++)
				cells = cells sprintf("%10s %9s", verdict(figure, aim, kernel_name[k]), "")
			print_line("target: " target[figure, aim], cells)
		}
		print ""
	}
	printf "%d of %d targets met. A verdict in brackets is for comparison only.\n", nr_met, nr_targets
}
