// SPDX-License-Identifier: GPL-2.0
/* The clause is finished with a name that nothing has, and the compiler says what it might be. */
#include "query/complete.h"

#include <string.h>

#include "base/memory.h"
#include "query/compiler.h"
#include "symbols/capture.h"
#include "symbols/kallsyms.h"

#define NOBODYS_NAME "_0_"

static char *finished(const char *start)
{
	char *text = xmalloc(2 * strlen(start) + sizeof(NOBODYS_NAME));
	char *end = stpcpy(stpcpy(text, start), NOBODYS_NAME), *first = end;

	for (; *start; start++) {
		if (*start == '(')
			*end++ = ')';
		else if (*start == ')' && end > first)
			end--;
	}
	*end = '\0';
	return text;
}

static struct catalog *catalog_with(const char *function)
{
	const char *name = strrchr(function, ':') ? strrchr(function, ':') + 1 : function;
	struct catalog *catalog = catalog_new();
	struct kallsyms symbols;

	kallsyms_read_proc(&symbols);
	for (size_t i = 0; i < symbols.count && !catalog->nr_symbols; i++)
		if (!strcmp(symbols.items[i].name, name))
			catalog_add(catalog, &(struct symbol){ .id = 1,
							       .nr_names = 1,
							       .names = &symbols.items[i].name,
							       .module = symbols.items[i].module });
	kallsyms_free(&symbols);
	return catalog;
}

void clause_complete(const char *option, const char *start, name_fn *each, void *context)
{
	static struct failure failure;
	static struct compiler compiler;
	const struct clause *clause;
	struct catalog *catalog;

	if (setjmp(failure.escape))
		return;
	clause = clause_parse(option, finished(start), &failure);
	catalog = catalog_with(clause->functions);
	if (!catalog->nr_symbols)
		return;
	compiler = (struct compiler){ &failure,
				      { catalog->symbols },
				      prototype_read(catalog, catalog->symbols, 0, ALL_ARGUMENTS),
				      .offer = each,
				      .offer_context = context };
	if (clause->condition)
		compile_condition(&compiler, clause->condition);
	else
		compile_value(&compiler, clause->values[clause->nr_values - 1].node);
}
