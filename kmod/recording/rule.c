// SPDX-License-Identifier: GPL-2.0
/* Selections of functions in modules that have yet to load. */
#include <linux/glob.h>
#include <linux/kallsyms.h>
#include <linux/slab.h>

#include "recording/rule.h"
#include "sled/catalog.h"

struct list_head selection_rules[NR_SELECTIONS];

struct rule *rule_create(const char *module, const char *pattern, bool exclude)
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

void rules_free(struct list_head *rules)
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

int rules_check_room(unsigned int selection, const struct list_head *more,
		     struct xtrace_reason *why)
{
	if (count_rules(&selection_rules[selection], true) + count_rules(more, true) >
	    XTRACE_MAX_RULES)
		return refuse(why, -E2BIG, "%d patterns at most can wait for modules",
			      XTRACE_MAX_RULES);
	return 0;
}

/* Returns whether there was one, and it chose functions. */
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
void rules_add(unsigned int selection, struct list_head *rules)
{
	struct rule *rule, *next;

	mutex_lock(&catalog_mutex);
	list_for_each_entry_safe(rule, next, rules, link) {
		remove_equal(&selection_rules[selection], rule);
		list_move_tail(&rule->link, &selection_rules[selection]);
		cond_resched();
	}
	mutex_unlock(&catalog_mutex);
}

/* Takes from @rules those that it keeps as exclusions. */
void rules_take_back(unsigned int selection, struct list_head *rules)
{
	struct list_head *own = &selection_rules[selection];
	struct rule *rule, *next;

	mutex_lock(&catalog_mutex);
	list_for_each_entry_safe(rule, next, rules, link) {
		if (!remove_equal(own, rule)) {
			rule->exclude = true;
			list_move_tail(&rule->link, own);
		}
		cond_resched();
	}
	if (!count_rules(own, false))
		rules_free(own);
	mutex_unlock(&catalog_mutex);
}

void rules_clear(unsigned int selection)
{
	mutex_lock(&catalog_mutex);
	rules_free(&selection_rules[selection]);
	mutex_unlock(&catalog_mutex);
}

/* Returns the index of the first name that matches, or -1. */
static int match(const struct function *function, const char *pattern)
{
	const char *name = function->names;
	char bare[KSYM_NAME_LEN];
	unsigned int i;

	for (i = 0; i < function->nr_names; i++, name = next_name(name)) {
		strscpy(bare, name, min(sizeof(bare), strcspn(name, ".") + 1));
		if (glob_match(pattern, name) || glob_match(pattern, bare))
			return i;
	}
	return -1;
}

static void apply_rule(const struct rule *rule, unsigned int selection, struct object *object)
{
	struct function *function;

	for_each_function_of(function, object) {
		int alias = function->refusal ? -1 : match(function, rule->pattern);

		if (alias < 0)
			continue;
		function->selected &= ~BIT(selection);
		if (rule->exclude)
			continue;
		function->selected |= BIT(selection);
		function->choices[selection] = (struct choice){
			.capture.words = XTRACE_REGISTER_WORDS,
			.alias = alias,
		};
	}
}

/* To an object that is new. Returns whether any rule concerned it. */
bool rules_apply(struct object *object)
{
	unsigned int selection;
	const struct rule *rule;
	bool applied = false;

	for (selection = 0; selection < NR_SELECTIONS; selection++) {
		list_for_each_entry(rule, &selection_rules[selection], link) {
			if (!glob_match(rule->module, object->name))
				continue;
			apply_rule(rule, selection, object);
			applied = true;
			cond_resched();
		}
	}
	return applied;
}

void __init rules_init(void)
{
	unsigned int selection;

	for (selection = 0; selection < NR_SELECTIONS; selection++)
		INIT_LIST_HEAD(&selection_rules[selection]);
}
