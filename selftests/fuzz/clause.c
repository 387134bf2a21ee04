// SPDX-License-Identifier: GPL-2.0
/* --value and --where, for a function without a prototype. What compiles must be a valid plan. */
#include <string.h>

#include "arch/arch.h"
#include "base/memory.h"
#include "common/plan_check.h"
#include "query/compiler.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void compile(const struct clause *clause, struct failure *failure)
{
	static const char *const names[] = { "f" };
	static const struct symbol function = { 1, .nr_names = 1, names, "vmlinux" };
	struct compiler compiler = { failure, { &function } };

	if (clause->condition)
		compile_condition(&compiler, clause->condition);
	for (unsigned int i = 0; i < clause->nr_values; i++)
		compile_value(&compiler, clause->values[i].node);
	if (plan_fault(&compiler.plan, plan_size(&compiler.plan),
		       arch_running()->argument_registers))
		abort();
}

static void try_as(const char *option, const char *text)
{
	static struct failure failure;

	if (!setjmp(failure.escape))
		compile(clause_parse(option, text, &failure), &failure);
	else if (failure.at < failure.clause->text ||
		 failure.at > strchr(failure.clause->text, '\0'))
		abort();
	clause_free((struct clause *)failure.clause);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = xstrndup((const char *)data, size);

	try_as("--where", text);
	try_as("--value", text);
	free(text);
	return 0;
}
