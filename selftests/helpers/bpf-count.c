// SPDX-License-Identifier: GPL-2.0
/*
 * Another user of BPF: count a kernel function's calls with an fentry and an fexit program.
 *
 *   bpf-count FUNCTION
 *
 * prints "attached", waits for a line of input, and prints the two counts. For a hook of the
 * BPF security module, bpf_lsm_*, the first is that of an LSM program.
 */
#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <err.h>
#include <stdio.h>
#include <string.h>

/* Returns a map whose one value is the count. */
static int attach_counter(enum bpf_attach_type type, int function)
{
	int map = bpf_map_create(BPF_MAP_TYPE_ARRAY, NULL, sizeof(__u32), sizeof(__u64), 1, NULL);
	const struct bpf_insn code[] = {
		{ BPF_LD | BPF_DW, .dst_reg = 1, .src_reg = BPF_PSEUDO_MAP_VALUE, .imm = map },
		{},
		{ BPF_ALU64 | BPF_MOV, .dst_reg = 2, .imm = 1 },
		{ BPF_STX | BPF_DW | BPF_ATOMIC, .dst_reg = 1, .src_reg = 2, .imm = BPF_ADD },
		{ BPF_ALU64 | BPF_MOV, .dst_reg = 0, .imm = 0 },
		{ BPF_JMP | BPF_EXIT },
	};
	LIBBPF_OPTS(bpf_prog_load_opts, options, .expected_attach_type = type,
		    .attach_btf_id = function);
	int program = bpf_prog_load(type == BPF_LSM_MAC ? BPF_PROG_TYPE_LSM : BPF_PROG_TYPE_TRACING,
				    "count", "GPL", code, sizeof(code) / sizeof(*code), &options);

	if (program < 0)
		err(1, "cannot load");
	if (bpf_raw_tracepoint_open(NULL, program) < 0)
		err(1, "cannot attach");
	return map;
}

static __u64 count_in(int map)
{
	__u32 key = 0;
	__u64 count;

	if (bpf_map_lookup_elem(map, &key, &count))
		err(1, "cannot read the count");
	return count;
}

int main(int argc, char **argv)
{
	int function, entries, exits;

	if (argc != 2)
		errx(2, "usage: bpf-count FUNCTION");
	function = libbpf_find_vmlinux_btf_id(argv[1], BPF_TRACE_FENTRY);
	if (function < 0)
		errx(1, "BTF has no %s", argv[1]);
	entries = attach_counter(strstr(argv[1], "bpf_lsm_") ? BPF_LSM_MAC : BPF_TRACE_FENTRY,
				 function);
	exits = attach_counter(BPF_TRACE_FEXIT, function);
	puts("attached");
	fflush(stdout);
	getchar();
	printf("%llu %llu\n", count_in(entries), count_in(exits));
	return 0;
}
