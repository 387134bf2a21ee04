// SPDX-License-Identifier: GPL-2.0
#include "query/known.h"

#include <string.h>

#include "base/memory.h"

#define IN(field) "it->__sk_common.skc_" field
#define IPV6(field) "((u64 *)&" IN(field) ")[0], ((u64 *)&" IN(field) ")[1]"
#define SOURCE(ipv6) IN("family") "," IN("rcv_saddr") "," ipv6 "," IN("num")
#define DESTINATION(ipv6) IN("family") "," IN("daddr") "," ipv6 ", ntohs(" IN("dport") ")"
#define NO_IPV6 IN("family") "," IN("family")

/* The first row that fits the kernel counts. arch/prototype.h has the letters of a text. */
static struct known_type {
	const char *name, *text, *values;
	struct clause *clause;
} rows[] = {
	{ "file", "%s", "path(it)" },
	{ "file", "%s", "str(it->f_path.dentry->d_name.name)" },
	{ "path", "%s", "path(it)" },
	{ "path", "%s", "str(it->dentry->d_name.name)" },
	{ "dentry", "%s", "str(it->d_name.name)" },
	{ "filename", "%s", "str(it->name)" },
	{ "inode", "%D inode %u", "it->i_sb->s_dev, it->i_ino" },
	{ "task_struct", "%s (%u)", "it->comm, it->pid" },
	{ "sock", "%A -> %A", SOURCE(IPV6("v6_rcv_saddr")) "," DESTINATION(IPV6("v6_daddr")) },
	{ "sock", "%A -> %A", SOURCE(NO_IPV6) "," DESTINATION(NO_IPV6) },
	{ "net_device", "%s", "it->name" },
	{ "sk_buff", "%u bytes", "it->len" },
	{ "bio", "%D sector %u, %u bytes",
	  "it->bi_bdev->bd_dev, it->bi_iter.bi_sector, it->bi_iter.bi_size" },
	{ "request", "%D sector %u, %u bytes",
	  "it->q->disk->part0->bd_dev, it->__sector, it->__data_len" },
};

static bool compile_row(struct compiler *compiler, struct known_type *row)
{
	static struct failure failure;

	if (!row->clause) {
		char *text = xasprintf("%s: %s", row->name, row->values);

		row->clause = clause_of_option("--value", text);
		free(text);
	}
	compiler->failure = &failure;
	if (setjmp(failure.escape))
		return false;
	for (unsigned int i = 0; i < row->clause->nr_values; i++)
		compile_value(compiler, row->clause->values[i].node);
	return true;
}

void known_explain(struct compiler *compiler, struct parameter *parameter)
{
	struct ctype type = { compiler->prototype->types, parameter->type_id };
	struct compiler trial;
	const char *name;

	if (parameter->type->kind != TYPE_POINTER || !ctype_element(type, &type))
		return;
	name = ctype_struct_name(type);
	for (struct known_type *row = rows; row < rows + ARRAY_SIZE(rows); row++) {
		if (strcmp(row->name, name) != 0)
			continue;
		trial = *compiler;
		trial.subject = parameter;
		trial.scope.anywhere = true;
		if (!compile_row(&trial, row))
			continue;
		parameter->text = row->text;
		parameter->text_word = compiler->plan.nr_values;
		compiler->plan = trial.plan;
		compiler->nr_texts = trial.nr_texts;
		return;
	}
}
