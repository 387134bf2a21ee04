// SPDX-License-Identifier: GPL-2.0
/* Reads messages that have passed their policy, whose attributes may repeat. */
#include <net/genetlink.h>

#include "control/request.h"
#include "select/plan.h"
#include "select/rule.h"

/* Holds the recording that @message names. It is NULL if there is no such attribute. */
int xtrace_request_recording(const struct nlmsghdr *message, struct recording **recording,
			     struct xtrace_reason *why)
{
	const struct nlattr *id = nlmsg_find_attr(message, GENL_HDRLEN, XTRACE_A_RECORDING);

	*recording = id ? xtrace_recording_get(nla_get_u32(id)) : NULL;
	if (id && !*recording)
		return refuse(why, -ENOENT, "there is no recording %u", nla_get_u32(id));
	return 0;
}

static int read_rule(struct select_request *request, const struct nlattr *nest,
		     struct xtrace_reason *why)
{
	const struct nlattr *module = nla_find_nested(nest, XTRACE_RULE_A_MODULE);
	const struct nlattr *pattern = nla_find_nested(nest, XTRACE_RULE_A_PATTERN);
	struct rule *rule;

	if (!module || !pattern)
		return refuse(why, -EINVAL, "a rule needs a module and a pattern");
	rule = xtrace_rule_create(nla_data(module), nla_data(pattern),
				  nla_find_nested(nest, XTRACE_RULE_A_EXCLUDE));
	if (!rule)
		return refuse(why, -ENOMEM, "out of memory");
	list_add_tail(&rule->link, &request->rules);
	return 0;
}

static int read_tracepoint(struct select_request *request, const struct nlattr *nest,
			   struct xtrace_reason *why)
{
	const struct nlattr *name = nla_find_nested(nest, XTRACE_A_NAME);
	const struct nlattr *plan = nla_find_nested(nest, XTRACE_A_PLAN);

	if (!name || !plan)
		return refuse(why, -EINVAL, "a tracepoint needs a name and a plan");
	return xtrace_request_add_plan(request, nla_data(plan), nla_len(plan), nla_data(name), why);
}

static int read_attribute(struct select_request *request, const struct nlattr *attribute,
			  struct xtrace_reason *why)
{
	switch (nla_type(attribute)) {
	case XTRACE_A_CHOICES:
		if (nla_len(attribute) % sizeof(*request->choices))
			return refuse(why, -EINVAL, "the choices end in the middle of one");
		memcpy(request->choices + request->nr_choices, nla_data(attribute),
		       nla_len(attribute));
		request->nr_choices += nla_len(attribute) / sizeof(*request->choices);
		break;
	case XTRACE_A_TRIGGER:
		nla_memcpy(&request->triggers[request->nr_triggers++], attribute,
			   sizeof(*request->triggers));
		break;
	case XTRACE_A_RULE:
		return read_rule(request, attribute, why);
	case XTRACE_A_PLAN:
		return xtrace_request_add_plan(request, nla_data(attribute), nla_len(attribute), NULL,
					       why);
	case XTRACE_A_TRACEPOINT:
		return read_tracepoint(request, attribute, why);
	case XTRACE_A_ALL:
		request->all = true;
		break;
	}
	return 0;
}

static int make_room(struct select_request *request, const struct nlmsghdr *message,
		     struct xtrace_reason *why)
{
	size_t choices_size = 0, nr_triggers = 0, nr_rules = 0;
	const struct nlattr *attribute;
	int left;

	nlmsg_for_each_attr(attribute, message, GENL_HDRLEN, left) {
		choices_size += nla_type(attribute) == XTRACE_A_CHOICES ? nla_len(attribute) : 0;
		nr_triggers += nla_type(attribute) == XTRACE_A_TRIGGER;
		nr_rules += nla_type(attribute) == XTRACE_A_RULE;
	}
	if (choices_size > XTRACE_MAX_FUNCTIONS * sizeof(*request->choices) ||
	    nr_triggers > XTRACE_MAX_TRIGGERS || nr_rules > XTRACE_MAX_RULES)
		return refuse(why, -E2BIG,
			      "a request can have %d functions, %d triggers and %d rules at most",
			      XTRACE_MAX_FUNCTIONS, XTRACE_MAX_TRIGGERS, XTRACE_MAX_RULES);

	request->choices = kvmalloc(choices_size, GFP_KERNEL);
	request->triggers = kmalloc_array(nr_triggers, sizeof(*request->triggers), GFP_KERNEL);
	if (!request->choices || !request->triggers)
		return refuse(why, -ENOMEM, "out of memory");
	return 0;
}

/* @request is to be freed even if this fails. */
int xtrace_request_read(struct select_request *request, const struct nlmsghdr *message,
			struct xtrace_reason *why)
{
	const struct nlattr *attribute;
	struct recording *recording;
	int left, err;

	*request = (struct select_request){
		.rules = LIST_HEAD_INIT(request->rules),
		.plans = LIST_HEAD_INIT(request->plans),
	};
	err = xtrace_request_recording(message, &recording, why);
	if (err)
		return err;
	request->lane = recording ? &recording->lane : NULL;
	err = make_room(request, message, why);
	if (err)
		return err;
	nlmsg_for_each_attr(attribute, message, GENL_HDRLEN, left) {
		err = read_attribute(request, attribute, why);
		if (err)
			return err;
	}
	return 0;
}

void xtrace_request_free(struct select_request *request)
{
	xtrace_rules_free(&request->rules);
	xtrace_request_free_plans(request);
	kvfree(request->choices);
	kfree(request->triggers);
	if (request->lane)
		xtrace_recording_put_nowait(recording_of(request->lane));
}
