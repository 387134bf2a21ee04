// SPDX-License-Identifier: GPL-2.0
/*
 * Prints each CPU's last calls after an oops or a panic. They are copied as the
 * trouble begins, because reporting it makes thousands of calls of its own.
 */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/kdebug.h>
#include <linux/math64.h>
#include <linux/panic_notifier.h>

#include "compat/kernel.h"
#include "recording/oops.h"
#include "recording/recording.h"
#include "sled/catalog.h"
#include "sled/pin.h"

/* What follows an oops within this time is its consequence. */
#define QUIET_TIME (10 * HZ)

static unsigned int users;
static unsigned long copied_at;
static atomic_t unprinted;

static bool wants_dump(const struct recording *recording)
{
	return (recording->info.flags & XTRACE_RECORD_OOPS) &&
	       recording_state(recording) == XTRACE_STATE_RUNNING;
}

static void copy_last_calls(struct buffer *buffer)
{
	u64 end = READ_ONCE(buffer->ring.opened), sequence = end - min(end, 2ULL);
	const struct xtrace_record *records;
	unsigned int i, slots, count = 0;

	for (; sequence < end; sequence++) {
		records = ring_peek(&buffer->ring, sequence, &slots);
		for (i = 0; i < slots; i += record_slots(&records[i]))
			if (record_kind(&records[i]) < XTRACE_KIND_SIZED)
				buffer->last_calls[count++ % LAST_CALLS] = records[i];
	}
	buffer->nr_last_calls = count;
}

static void trouble_begins(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			   struct ftrace_regs *regs)
{
	unsigned long last = READ_ONCE(copied_at);
	struct recording *recording;
	struct buffer *buffer;
	unsigned long flags;

	if (time_in_range(jiffies, last, last + QUIET_TIME) ||
	    cmpxchg(&copied_at, last, jiffies) != last)
		return;

	raw_local_irq_save(flags);
	for_each_recording(recording) {
		if (!wants_dump(recording))
			continue;
		for_each_buffer(buffer, recording)
			copy_last_calls(buffer);
	}
	atomic_set(&unprinted, 1);
	raw_local_irq_restore(flags);
}

static void print_last_calls(const struct recording *recording, const struct buffer *buffer)
{
	static const char *const verbs[XTRACE_KIND_SIZED] = {
		[XTRACE_KIND_ENTRY] = "->",
		[XTRACE_KIND_EXIT] = "<-",
		[XTRACE_KIND_TAIL] = "jump from",
		[XTRACE_KIND_RETURN] = "<-",
	};
	unsigned int count = buffer->nr_last_calls;
	unsigned int i = count - min_t(unsigned int, count, LAST_CALLS);
	u64 last = buffer->last_calls[(count - 1) % LAST_CALLS].time;

	if (count)
		pr_emerg("last calls on CPU %u, in recording %u:\n", buffer->ring.cpu,
			 recording->info.id);
	for (; i < count; i++) {
		const struct xtrace_record *record = &buffer->last_calls[i % LAST_CALLS];
		const struct function *function = catalog_function(record->tag & XTRACE_ID_MASK);
		const char *verb = verbs[record_kind(record) % XTRACE_KIND_SIZED];
		u64 before = clamp_t(s64, last - record->time, 0, BIT_ULL(48));

		if (function && verb)
			pr_emerg("%12lld ns  %s %s\n",
				 -(s64)mul_u64_u64_div_u64(before, NSEC_PER_SEC,
							   recording->info.clock_hz),
				 verb, function->names);
	}
}

/* Interrupts are off. */
static int print_calls(struct notifier_block *block, unsigned long event, void *data)
{
	struct recording *recording;
	struct buffer *buffer;

	if (!atomic_xchg(&unprinted, 0))
		return NOTIFY_DONE;
	for_each_recording(recording) {
		if (!wants_dump(recording))
			continue;
		for_each_buffer(buffer, recording)
			print_last_calls(recording, buffer);
	}
	return NOTIFY_DONE;
}

static int print_calls_on_oops(struct notifier_block *block, unsigned long event, void *data)
{
	return event == DIE_OOPS ? print_calls(block, event, data) : NOTIFY_DONE;
}
NOKPROBE_SYMBOL(print_calls_on_oops);

static struct ftrace_ops trouble_ops = { .func = trouble_begins };
static struct notifier_block die_notifier = { .notifier_call = print_calls_on_oops };
static struct notifier_block panic_notifier = { .notifier_call = print_calls };
static bool notified;

static int watch_trouble(void)
{
	unsigned long sites[] = { kernel_address(oops_enter), kernel_address(panic) };
	/* A page fault prints a good deal before oops_enter(), and nmi_panic() skips panic(). */
	unsigned long optional[] = { kernel_address(page_fault_oops), kernel_address(vpanic) };
	int err = ftrace_set_filter_ips(&trouble_ops, sites, ARRAY_SIZE(sites), 0, 1);
	unsigned int i;

	for (i = 0; !err && i < ARRAY_SIZE(optional); i++)
		if (optional[i])
			ftrace_set_filter_ip(&trouble_ops, optional[i], 0, 0);
	return err ?: pin_register(&trouble_ops);
}

int oops_get(struct xtrace_reason *why)
{
	int err;

	if (users) {
		users++;
		return 0;
	}
	copied_at = jiffies - 2 * QUIET_TIME;
	err = watch_trouble();
	if (err)
		return refuse(why, err, "cannot watch for an oops: %pe", ERR_PTR(err));
	if (!notified) {
		register_die_notifier(&die_notifier);
		atomic_notifier_chain_register(&panic_notifier_list, &panic_notifier);
		notified = true;
	}
	users++;
	return 0;
}

void oops_put(void)
{
	/* If ftrace cannot let go, it is a user of its own. */
	if (!--users && !pin_unregister(&trouble_ops))
		users++;
}

/* After stubs_quiesce(). The notifiers stay until now, since removing one takes a grace period. */
void oops_exit(void)
{
	if (notified) {
		atomic_notifier_chain_unregister(&panic_notifier_list, &panic_notifier);
		unregister_die_notifier(&die_notifier);
	}
	ftrace_free_filter(&trouble_ops);
}
