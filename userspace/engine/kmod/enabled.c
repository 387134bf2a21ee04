// SPDX-License-Identifier: GPL-2.0
#include "engine/kmod/enabled.h"

#include <fnmatch.h>

#include "base/interrupt.h"
#include "base/memory.h"
#include "engine/kmod/control.h"

bool enabled_add(const struct selection *selection)
{
	struct engine_request request = {};
	struct catalog *catalog = control_catalog();
	bool done = selection_resolve(selection, catalog, SELECT_LATER_MODULES, &request.choices);

	interrupt_catch();
	if (done && !control_enable(0, &request))
		die("interrupted; nothing has changed");
	choices_free(&request.choices);
	catalog_free(catalog);
	return done;
}

static bool covers(const struct pattern *pattern, const struct pattern *rule)
{
	return !pattern->by_source && pattern->role != PATTERN_NEVER &&
	       pattern->role != PATTERN_EXCLUDE &&
	       !fnmatch(pattern->module ?: "*", rule->module, 0) &&
	       !fnmatch(pattern->glob, rule->glob, 0);
}

/*
 * A rule that a pattern covers, as '*' does 'xfs:*', is withdrawn. A pattern that is only a
 * part of a rule is held back from it, so that the function stays off when its module loads.
 */
static void choose_rules(const struct selection *selection, const struct selection *rules,
			 struct choices *choices)
{
	choices->nr_rules = 0;
	for (size_t i = 0; i < rules->nr_patterns; i++) {
		const struct pattern *rule = &rules->patterns[i];
		size_t first = choices->nr_rules;

		for (size_t j = 0; j < selection->nr_patterns && rule->role == PATTERN_INCLUDE;
		     j++) {
			const struct pattern *pattern = &selection->patterns[j];
			bool whole = covers(pattern, rule);

			if (whole)
				choices->nr_rules = first;
			if (whole || (pattern->module && pattern->role == PATTERN_INCLUDE &&
				      covers(rule, pattern)))
				*ARRAY_APPEND(choices->rules, choices->nr_rules) = (struct rule){
					whole ? rule->module : pattern->module,
					whole ? rule->glob : pattern->glob,
					false,
				};
			if (whole)
				break;
		}
	}
}

bool enabled_remove(const struct selection *selection)
{
	struct selection rules;
	struct choices choices;
	struct catalog *catalog;
	size_t count = 0;

	if (!selection->nr_patterns) {
		control_disable(NULL);
		return true;
	}
	catalog = control_catalog();
	if (!selection_resolve(selection, catalog, SELECT_LATER_MODULES | SELECT_QUIET, &choices)) {
		catalog_free(catalog);
		return false;
	}
	for (size_t i = 0; i < choices.count; i++)
		if (choices.items[i].symbol->flags & XTRACE_FUNCTION_ENABLED)
			choices.items[count++] = choices.items[i];
	choices.count = count;
	control_rules(&rules);
	choose_rules(selection, &rules, &choices);
	if (choices.count || choices.nr_rules)
		control_disable(&choices);
	selection_free(&rules);
	choices_free(&choices);
	catalog_free(catalog);
	return true;
}
