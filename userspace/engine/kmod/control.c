// SPDX-License-Identifier: GPL-2.0
#include "engine/kmod/control.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "base/memory.h"
#include "base/terminal.h"
#include "common/plan.h"
#include "engine/kmod/netlink.h"
#include "engine/machine.h"

#define MAX_NAMES (UINT8_MAX + 1)  /* an alias is chosen by a byte */
#define CHOICES_PER_ATTRIBUTE 4000 /* an attribute's length has 16 bits */
#define PLANS_SIZE (64 << 10)	   /* of a message */
#define RULE_OVERHEAD 32	   /* attributes' headers, NULs and padding */

static void read_owner(const struct nlattr *nest, struct owner *owner)
{
	uint32_t *const numbers[__XTRACE_OWNER_A_MAX] = {
		[XTRACE_OWNER_A_RECORDING] = &owner->id,
		[XTRACE_OWNER_A_PID] = &owner->pid,
		[XTRACE_OWNER_A_UID] = &owner->uid,
		[XTRACE_OWNER_A_FLAGS] = &owner->flags,
		[XTRACE_OWNER_A_STATE] = &owner->state,
		[XTRACE_OWNER_A_CLOCK] = &owner->clock,
		[XTRACE_OWNER_A_FUNCTIONS] = &owner->functions,
		[XTRACE_OWNER_A_DROPPED] = &owner->dropped,
		[XTRACE_OWNER_A_TRIGGERS] = &owner->triggers,
	};
	const struct nlattr *attribute;

	mnl_attr_for_each_nested(attribute, nest) {
		unsigned int type = mnl_attr_get_type(attribute);

		if (type < ARRAY_SIZE(numbers) && numbers[type])
			*numbers[type] = mnl_attr_get_u32(attribute);
		else if (type == XTRACE_OWNER_A_NAME)
			snprintf(owner->name, sizeof(owner->name), "%s",
				 mnl_attr_get_str(attribute));
		else if (type == XTRACE_OWNER_A_FIRED_BY)
			snprintf(owner->fired_by, sizeof(owner->fired_by), "%s",
				 mnl_attr_get_str(attribute));
		else if (type == XTRACE_OWNER_A_FIRED_AT)
			owner->fired_at = mnl_attr_get_u64(attribute);
		else if (type == XTRACE_OWNER_A_PAUSED)
			owner->paused = true;
		else if (type == XTRACE_OWNER_A_PERSISTENT)
			owner->persistent = true;
		else if (type == XTRACE_OWNER_A_TARGET_GONE)
			owner->target_gone = true;
		else if (type == XTRACE_OWNER_A_BUFFER_SIZE)
			owner->buffer_size = mnl_attr_get_u64(attribute);
		else if (type == XTRACE_OWNER_A_LOST)
			owner->lost = mnl_attr_get_u64(attribute);
	}
}

static void read_status(const struct nlmsghdr *message, void *context)
{
	struct module_status *status = context;
	const struct nlattr *attribute;

	mnl_attr_for_each(attribute, message, GENL_HDRLEN) {
		switch (mnl_attr_get_type(attribute)) {
		case XTRACE_A_RELEASE:
			snprintf(status->release, sizeof(status->release), "%s",
				 mnl_attr_get_str(attribute));
			break;
		case XTRACE_A_ENABLED:
			status->enabled = mnl_attr_get_u32(attribute);
			break;
		case XTRACE_A_PATCHED_SITES:
			status->patched_sites = mnl_attr_get_u32(attribute);
			break;
		case XTRACE_A_HOOKED:
			status->hooked = mnl_attr_get_u32(attribute);
			break;
		case XTRACE_A_STUCK:
			status->stuck = mnl_attr_get_u32(attribute);
			break;
		case XTRACE_A_OWNER:
			if (status->nr_owners < ARRAY_SIZE(status->owners))
				read_owner(attribute, &status->owners[status->nr_owners++]);
			break;
		}
	}
}

const char *control_try_status(struct module_status *status)
{
	struct nlmsghdr *request;

	*status = (struct module_status){};
	if (!machine_has_module())
		return machine_module_remedy();
	request = netlink_request(XTRACE_CMD_GET_STATUS, 0, 0);
	if (!request)
		return netlink_reason();
	if (!netlink_exchange(request, read_status, status))
		return NULL;
	return machine_obstacle() ?: netlink_reason();
}

void control_status(struct module_status *status)
{
	const char *reason = control_try_status(status);

	if (reason)
		die("%s", reason);
	if (strcmp(status->release, XTRACE_RELEASE) != 0)
		die("the xtrace module is release %s, and xtracectl " XTRACE_RELEASE
		    "; " RELEASE_REMEDY,
		    status->release);
}

static void connect_once(void)
{
	static struct module_status checked;

	if (!*checked.release)
		control_status(&checked);
}

static struct nlmsghdr *new_request(uint8_t command, uint16_t flags, uint32_t recording,
				    size_t size)
{
	struct nlmsghdr *request;

	connect_once();
	request = netlink_request(command, flags, size);
	if (recording)
		mnl_attr_put_u32(request, XTRACE_A_RECORDING, recording);
	return request;
}

struct function_dump {
	control_function_fn *each;
	void *context;
};

/* It runs 100,000 times for a catalog, so it walks the attributes without libmnl's calls. */
static void read_function(const struct nlmsghdr *message, void *context)
{
	const char *next = (const char *)NLMSG_DATA(message) + GENL_HDRLEN;
	const char *end = (const char *)message + message->nlmsg_len, *names[MAX_NAMES];
	struct symbol symbol = { .names = names, .module = CORE_MODULE };
	struct choice function = { .symbol = &symbol };
	const struct function_dump *dump = context;

	while (next < end) {
		const struct nlattr *attribute = (const void *)next;
		const void *payload = attribute + 1;

		next += NLA_ALIGN(attribute->nla_len);
		switch (attribute->nla_type) {
		case XTRACE_A_ID:
			symbol.id = *(const uint32_t *)payload;
			break;
		case XTRACE_A_NAME:
			if (symbol.nr_names < MAX_NAMES)
				names[symbol.nr_names++] = payload;
			break;
		case XTRACE_A_MODULE:
			symbol.module = payload;
			break;
		case XTRACE_A_OFFSET:
			symbol.offset = *(const uint32_t *)payload;
			break;
		case XTRACE_A_FLAGS:
			symbol.flags = *(const uint32_t *)payload;
			break;
		case XTRACE_A_REFUSED:
			symbol.refused = payload;
			break;
		case XTRACE_A_ALIAS:
			symbol.alias = *(const uint8_t *)payload;
			break;
		case XTRACE_A_CAPTURE:
			function.capture = *(const struct xtrace_capture *)payload;
			break;
		case XTRACE_A_DROPPED:
			function.dropped_at = mnl_attr_get_u64(attribute);
			break;
		}
	}
	if (symbol.alias >= symbol.nr_names)
		symbol.alias = 0;
	function.alias = symbol.alias;
	if (symbol.nr_names)
		dump->each(dump->context, &function);
}

void control_functions(uint32_t recording, control_function_fn *each, void *context)
{
	struct function_dump dump = { each, context };

	if (netlink_exchange(new_request(XTRACE_CMD_GET_FUNCTION, NLM_F_DUMP, recording, 0),
			     read_function, &dump))
		die("cannot list the functions: %s", netlink_reason());
}

static void add_to_catalog(void *catalog, const struct choice *function)
{
	if (!(function->symbol->flags & XTRACE_FUNCTION_GONE))
		catalog_add(catalog, function->symbol);
}

struct catalog *control_catalog(void)
{
	struct catalog *catalog = catalog_new();

	control_functions(0, add_to_catalog, catalog);
	return catalog;
}

static void read_rule(const struct nlmsghdr *message, void *context)
{
	const struct nlattr *nest, *attribute;
	struct selection *rules = context;

	mnl_attr_for_each(nest, message, GENL_HDRLEN) {
		struct pattern *rule;

		if (mnl_attr_get_type(nest) != XTRACE_A_RULE)
			continue;
		rule = ARRAY_APPEND(rules->patterns, rules->nr_patterns);
		rule->role = PATTERN_INCLUDE;
		mnl_attr_for_each_nested(attribute, nest) {
			if (mnl_attr_get_type(attribute) == XTRACE_RULE_A_MODULE)
				rule->module = xstrdup(mnl_attr_get_str(attribute));
			else if (mnl_attr_get_type(attribute) == XTRACE_RULE_A_PATTERN)
				rule->glob = xstrdup(mnl_attr_get_str(attribute));
			else if (mnl_attr_get_type(attribute) == XTRACE_RULE_A_EXCLUDE)
				rule->role = PATTERN_EXCLUDE;
		}
	}
}

void control_rules(struct selection *rules)
{
	*rules = (struct selection){};
	if (netlink_exchange(new_request(XTRACE_CMD_GET_RULE, NLM_F_DUMP, 0, 0), read_rule, rules))
		die("cannot list what waits for modules: %s", netlink_reason());
}

static void put_flag(struct nlmsghdr *request, uint16_t type)
{
	mnl_attr_put(request, type, 0, "");
}

static void put_choices(struct nlmsghdr *request, const struct choices *choices)
{
	struct xtrace_choice batch[CHOICES_PER_ATTRIBUTE];
	size_t count = 0;

	for (size_t i = 0; i < choices->count; i++) {
		const struct choice *choice = &choices->items[i];

		batch[count++] = (struct xtrace_choice){
			.id = choice->symbol->id,
			.alias = choice->alias,
			.flags = choice->under ? XTRACE_CHOICE_UNDER : 0,
			.capture = choice->capture,
		};
		if (count == ARRAY_SIZE(batch) || i + 1 == choices->count) {
			mnl_attr_put(request, XTRACE_A_CHOICES, count * sizeof(*batch), batch);
			count = 0;
		}
	}
	for (size_t i = 0; i < choices->nr_rules; i++) {
		struct nlattr *nest = mnl_attr_nest_start(request, XTRACE_A_RULE);

		mnl_attr_put_strz(request, XTRACE_RULE_A_MODULE, choices->rules[i].module);
		mnl_attr_put_strz(request, XTRACE_RULE_A_PATTERN, choices->rules[i].glob);
		if (choices->rules[i].exclude)
			put_flag(request, XTRACE_RULE_A_EXCLUDE);
		mnl_attr_nest_end(request, nest);
	}
}

static size_t rule_size(const struct rule *rule)
{
	return strlen(rule->module) + strlen(rule->glob) + RULE_OVERHEAD;
}

static size_t choices_size(const struct choices *choices)
{
	size_t size = choices->count * sizeof(struct xtrace_choice);

	for (size_t i = 0; i < choices->nr_rules; i++)
		size += rule_size(&choices->rules[i]);
	return size;
}

/*
 * Takes from @rest as much as one message can hold. That is all of it if the socket's buffer
 * can be raised, and then the module takes it whole or not at all.
 */
static struct choices take_part(struct choices *rest)
{
	struct choices part = { .items = rest->items, .rules = rest->rules };
	size_t room;

	connect_once();
	room = netlink_make_room(choices_size(rest));
	part.count = MIN(rest->count, room / sizeof(struct xtrace_choice));
	room -= part.count * sizeof(struct xtrace_choice);
	while (part.nr_rules < rest->nr_rules && rule_size(&rest->rules[part.nr_rules]) <= room)
		room -= rule_size(&rest->rules[part.nr_rules++]);

	rest->count -= part.count;
	rest->nr_rules -= part.nr_rules;
	if (rest->count)
		rest->items += part.count;
	if (rest->nr_rules)
		rest->rules += part.nr_rules;
	return part;
}

/* A trigger goes in the message that has its function. */
static int enable_part(uint32_t recording, const struct engine_request *request,
		       const struct choices *part)
{
	struct nlmsghdr *message = new_request(XTRACE_CMD_ENABLE, 0, recording, choices_size(part));

	put_choices(message, part);
	for (size_t i = 0; i < request->nr_triggers; i++)
		for (size_t j = 0; j < part->count; j++)
			if (part->items[j].symbol->id == request->triggers[i].id)
				mnl_attr_put(message, XTRACE_A_TRIGGER, sizeof(*request->triggers),
					     &request->triggers[i]);
	return netlink_exchange(message, NULL, NULL);
}

/* Disables those of the first @count choices that were not enabled before. */
static void take_back(const struct choices *choices, size_t count)
{
	struct choices added = {};

	for (size_t i = 0; i < count; i++)
		if (!(choices->items[i].symbol->flags & XTRACE_FUNCTION_ENABLED))
			*ARRAY_APPEND(added.items, added.count) = choices->items[i];
	if (added.count)
		control_disable(&added);
	choices_free(&added);
}

bool control_enable(uint32_t recording, const struct engine_request *request)
{
	struct choices rest = request->choices, part;
	size_t done = 0;
	char *reason;
	int error;

	progress("patching %zu function%s", rest.count, plural(rest.count));
	do {
		part = take_part(&rest);
		error = enable_part(recording, request, &part);
		done += error ? 0 : part.count;
	} while (!error && (rest.count || rest.nr_rules));
	progress_clear();
	if (!error)
		return true;

	reason = xstrdup(netlink_reason());
	if (!recording)
		take_back(&request->choices, done);
	if (error != -EINTR)
		die("cannot enable the functions: %s", reason);
	free(reason);
	return false;
}

static struct nlmsghdr *new_plans(uint32_t recording)
{
	return new_request(XTRACE_CMD_ENABLE, 0, recording,
			   PLANS_SIZE + XTRACE_MAX_PATTERN + sizeof(struct xtrace_plan));
}

static void send_plans(struct nlmsghdr *message)
{
	netlink_make_room(message->nlmsg_len);
	if (netlink_exchange(message, NULL, NULL))
		die("%s", netlink_reason());
}

static struct nlmsghdr *room_for_plan(uint32_t recording, struct nlmsghdr *message)
{
	if (message && message->nlmsg_len < PLANS_SIZE)
		return message;
	if (message)
		send_plans(message);
	return new_plans(recording);
}

void control_give_plans(uint32_t recording, const struct engine_request *request)
{
	struct nlmsghdr *message = NULL;

	for (size_t i = 0; i < request->choices.count; i++) {
		const struct xtrace_plan *plan = request->choices.items[i].plan;

		if (!plan)
			continue;
		message = room_for_plan(recording, message);
		mnl_attr_put(message, XTRACE_A_PLAN, plan_size(plan), plan);
	}
	for (size_t i = 0; i < request->nr_tracepoints; i++) {
		const struct requested_tracepoint *tracepoint = &request->tracepoints[i];
		struct nlattr *nest;

		message = room_for_plan(recording, message);
		nest = mnl_attr_nest_start(message, XTRACE_A_TRACEPOINT);
		mnl_attr_put_strz(message, XTRACE_A_NAME, tracepoint->name);
		mnl_attr_put(message, XTRACE_A_PLAN, plan_size(tracepoint->plan), tracepoint->plan);
		mnl_attr_nest_end(message, nest);
	}
	if (message)
		send_plans(message);
}

void control_disable(const struct choices *choices)
{
	struct choices rest = choices ? *choices : (struct choices){};

	do {
		struct choices part = take_part(&rest);
		struct nlmsghdr *message = new_request(XTRACE_CMD_DISABLE, 0, 0,
						       choices_size(&part));

		if (choices)
			put_choices(message, &part);
		else
			put_flag(message, XTRACE_A_ALL);
		if (netlink_exchange(message, NULL, NULL))
			die("cannot disable the functions: %s", netlink_reason());
	} while (rest.count || rest.nr_rules);
}
