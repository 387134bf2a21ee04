/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_SELECT_RULE_H
#define XTRACE_SELECT_RULE_H

#include "base/reason.h"
#include "sled/function.h"

struct rule {
	struct list_head link;
	bool exclude;
	const char *pattern;
	char module[];
};

struct rule *xtrace_rule_create(const char *module, const char *pattern, bool exclude);
void xtrace_rules_free(struct list_head *rules);

int xtrace_rules_check_room(unsigned int selection, const struct list_head *more,
			    struct xtrace_reason *why);
void xtrace_rules_add(unsigned int selection, struct list_head *rules);
void xtrace_rules_take_back(unsigned int selection, struct list_head *rules);
void xtrace_rules_clear(unsigned int selection);
bool xtrace_rules_apply(struct object *object);

#endif
