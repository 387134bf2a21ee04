/* SPDX-License-Identifier: GPL-2.0 */
/* The attributes of replies. Each function returns 0 or -EMSGSIZE. */
#ifndef XTRACE_CONTROL_DESCRIBE_H
#define XTRACE_CONTROL_DESCRIBE_H

#include <linux/skbuff.h>

#include "select/rule.h"

int xtrace_describe_function(struct sk_buff *skb, const struct function *function,
			     unsigned int selection);
int xtrace_describe_rule(struct sk_buff *skb, const struct rule *rule);

int xtrace_describe_status(struct sk_buff *skb);

#endif
