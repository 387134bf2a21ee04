// SPDX-License-Identifier: GPL-2.0
/* Selections of functions in modules that have yet to load. */
#include <linux/slab.h>

#include "common/names.h"
#include "select/probe.h"
#include "select/rule.h"
#include "sled/catalog.h"

struct rule *xtrace_rule_create(const char *module, const char *pattern, bool exclude)
{
	size_t module_size = strlen(module) + 1, pattern_size = strlen(pattern) + 1;
	struct rule *rule = kzalloc(sizeof(*rule) + module_size + pattern_size, GFP_KERNEL);

	if (!rule)
		return NULL;
	memcpy(rule->module, module, module_size);
	rule->pattern = memcpy(rule->module + module_size, pattern, pattern_size);
	rule->exclude = exclude;
	return rule;
}

static void rule_destroy(struct rule *rule)
{
	list_del(&rule->link);
	kfree(rule);
}

void xtrace_rules_free(struct list_head *rules)
{
	while (!list_empty(rules))
		rule_destroy(list_first_entry(rules, struct rule, link));
}

static unsigned int count_rules(const struct list_head *rules, bool with_exclusions)
{
	const struct rule *rule;
	unsigned int count = 0;

	list_for_each_entry(rule, rules, link)
		count += with_exclusions || !rule->exclude;
	return count;
}

int xtrace_rules_check_room(unsigned int selection, const struct list_head *more,
			    struct xtrace_reason *why)
{
	if (count_rules(&xtrace_selections[selection].rules, true) + count_rules(more, true) >
	    XTRACE_MAX_RULES)
		return refuse(why, -E2BIG, "%d patterns at most can wait for modules",
			      XTRACE_MAX_RULES);
	return 0;
}

/* Returns whether there was an equal rule that was no exclusion. */
static bool remove_equal(struct list_head *rules, const struct rule *like)
{
	struct rule *rule;
	bool chose;

	list_for_each_entry(rule, rules, link) {
		if (!strcmp(rule->pattern, like->pattern) && !strcmp(rule->module, like->module)) {
			chose = !rule->exclude;
			rule_destroy(rule);
			return chose;
		}
	}
	return false;
}

/* Empties @rules. */
void xtrace_rules_add(unsigned int selection, struct list_head *rules)
{
	struct rule *rule, *next;

	mutex_lock(&xtrace_catalog_mutex);
	list_for_each_entry_safe(rule, next, rules, link) {
		remove_equal(&xtrace_selections[selection].rules, rule);
		list_move_tail(&rule->link, &xtrace_selections[selection].rules);
		cond_resched();
	}
	mutex_unlock(&xtrace_catalog_mutex);
}

/* Removes the rules that equal those of @rules, and moves the others in as exclusions. */
void xtrace_rules_take_back(unsigned int selection, struct list_head *rules)
{
	struct list_head *own = &xtrace_selections[selection].rules;
	struct rule *rule, *next;

	mutex_lock(&xtrace_catalog_mutex);
	list_for_each_entry_safe(rule, next, rules, link) {
		if (!remove_equal(own, rule)) {
			rule->exclude = true;
			list_move_tail(&rule->link, own);
		}
		cond_resched();
	}
	if (!count_rules(own, false))
		xtrace_rules_free(own);
	mutex_unlock(&xtrace_catalog_mutex);
}

void xtrace_rules_clear(unsigned int selection)
{
	mutex_lock(&xtrace_catalog_mutex);
	xtrace_rules_free(&xtrace_selections[selection].rules);
	mutex_unlock(&xtrace_catalog_mutex);
}

/* Returns the index of the first name that matches, or -1. */
static int match(const struct function *function, const char *pattern)
{
	const char *name = function->tracee.names;
	unsigned int i;

	for (i = 0; i < function->nr_names; i++, name = next_name(name))
		if (name_matches(pattern, name))
			return i;
	return -1;
}

static void apply_rule(const struct rule *rule, unsigned int selection, struct object *object)
{
	struct function *function;
	struct probe *probe;

	for_each_function_of(function, object) {
		int alias = function->refusal ? -1 : match(function, rule->pattern);

		if (alias < 0)
			continue;
		if (rule->exclude && !probe_find(&function->tracee, selection))
			continue;
		mutex_lock(&xtrace_catalog_mutex);
		probe = xtrace_probe_get(function, selection);
		probe->selected = !rule->exclude;
		probe->capture = (struct xtrace_capture){ .words = ARCH_ARGUMENT_REGISTERS };
		probe->alias = alias;
		mutex_unlock(&xtrace_catalog_mutex);
		xtrace_probes_changed(function);
	}
}

/* To an object that is new. Returns whether any rule concerned it. */
bool xtrace_rules_apply(struct object *object)
{
	unsigned int selection;
	const struct rule *rule;
	bool applied = false;

	lockdep_assert_held(&xtrace_mutex);
	for (selection = 0; selection < NR_SELECTIONS; selection++) {
		list_for_each_entry(rule, &xtrace_selections[selection].rules, link) {
			if (!glob_match(rule->module, object->name))
				continue;
			apply_rule(rule, selection, object);
			applied = true;
			cond_resched();
		}
	}
	return applied;
}
