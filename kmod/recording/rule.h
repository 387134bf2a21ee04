/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_RECORDING_RULE_H
#define XTRACE_RECORDING_RULE_H

#include "compat/reason.h"
#include "sled/function.h"

struct rule {
	struct list_head link;
	bool exclude;
	const char *pattern;
	char module[];
};

/* By selection. They change under both xtrace_mutex and catalog_mutex. */
extern struct list_head selection_rules[NR_SELECTIONS];

struct rule *rule_create(const char *module, const char *pattern, bool exclude);
void rules_free(struct list_head *rules);

void rules_init(void);
int rules_check_room(unsigned int selection, const struct list_head *more,
		     struct xtrace_reason *why);
void rules_add(unsigned int selection, struct list_head *rules);
void rules_take_back(unsigned int selection, struct list_head *rules);
void rules_clear(unsigned int selection);
bool rules_apply(struct object *object);

#endif
