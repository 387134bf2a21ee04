// SPDX-License-Identifier: GPL-2.0
/* The life of a recording. */
#include <linux/audit.h>
#include <linux/cpu.h>
#include <linux/slab.h>

#include "base/locks.h"
#include "compat/workqueue.h"
#include "log/wakeup.h"
#include "recording/budget.h"
#include "recording/buffers.h"
#include "recording/calibrate.h"
#include "recording/cgroup.h"
#include "recording/clock.h"
#include "recording/filter.h"
#include "recording/logged.h"
#include "recording/oops.h"
#include "recording/recording.h"
#include "recording/tracepoints.h"
#include "recording/trigger.h"
#include "recording/watch.h"
#include "select/probe.h"
#include "select/route.h"
#include "select/selection.h"
#include "select/settle.h"

#define KNOWN_FLAGS	(2 * XTRACE_RECORD_REARMS - 1)
#define DEFAULT_BUFFER	SZ_16M
#define MILLION		1000000

static DEFINE_MUTEX(table_lock);
static u32 last_id;

static int check_config(const struct xtrace_config *config, struct xtrace_reason *why)
{
	if ((config->flags & ~KNOWN_FLAGS) ||
	    memchr_inv(config->reserved, 0, sizeof(config->reserved)))
		return refuse(why, -EINVAL,
			      "unknown flags or fields: the tool is newer than the module");
	if (config->buffer_size > XTRACE_MAX_BUFFER ||
	    (config->buffer_size && config->buffer_size < XTRACE_MIN_BUFFER))
		return refuse(why, -EINVAL, "a CPU's buffer (-m) must be from %lluK to %lluG",
			      XTRACE_MIN_BUFFER >> 10, XTRACE_MAX_BUFFER >> 30);
	if (config->max_overhead > MILLION)
		return refuse(why, -EINVAL, "the overhead allowed can be 100%% at most");
	if (config->max_triggers > INT_MAX / 2)
		return refuse(why, -EINVAL, "%u triggers at most can be kept", INT_MAX / 2);
	return 0;
}

static void recording_free(struct recording *recording)
{
	struct lane *lane = &recording->lane;

	xtrace_buffers_free(lane);
	kvfree(lane->wakeups);
	kvfree(lane->triggers.starts);
	xtrace_filter_free(&lane->filter);
	xtrace_area_free(&recording->status_page);
	put_pid(recording->owner.pid);
	kvfree(recording);
}

static void trigger_fired(struct work_struct *work)
{
	struct recording *recording = container_of(work, struct recording, trigger_work);
	bool stops;

	mutex_lock(&recording->state_lock);
	stops = xtrace_triggers_fired(recording);
	mutex_unlock(&recording->state_lock);
	if (stops)
		xtrace_recording_stop(recording);
}

static void queue_trigger_work(struct irq_work *work)
{
	struct recording *recording = container_of(work, struct recording, lane.triggers.irq_work);

	queue_work(system_dfl_wq, &recording->trigger_work);
}

static int lane_init(struct lane *lane, const struct xtrace_config *config,
		     struct xtrace_reason *why)
{
	struct xtrace_info *info = &lane->info;

	info->flags = config->flags;
	info->nr_cpus = nr_cpu_ids;
	info->max_overhead = config->max_overhead;
	info->buffer_size = DEFAULT_BUFFER;
	if (config->buffer_size)
		info->buffer_size = roundup_pow_of_two(config->buffer_size);

	xtrace_ring_policy_init(&lane->policy);
	lane->policy.overwrite = info->flags & XTRACE_RECORD_FLIGHT;
	lane->policy.keep_half = config->max_triggers > 1;
	lane->triggers.limit = config->max_triggers ?: 1;
	init_irq_work(&lane->triggers.irq_work, queue_trigger_work);

	lane->wakeups = kvcalloc(BIT(WAKEUP_BITS), sizeof(*lane->wakeups), GFP_KERNEL);
	lane->triggers.starts = kvcalloc(BIT(START_BITS), sizeof(struct start), GFP_KERNEL);
	if (!lane->wakeups || !lane->triggers.starts)
		return refuse(why, -ENOMEM, "out of memory");
	return 0;
}

static int recording_init(struct recording *recording, const struct xtrace_config *config,
			  struct xtrace_reason *why)
{
	struct owner *owner = &recording->owner;
	struct lane *lane = &recording->lane;
	int err;

	owner->pid = get_pid(task_tgid(current));
	owner->uid = audit_loginuid_set(current) ? audit_get_loginuid(current) : current_uid();
	get_task_comm(owner->name, current);

	kref_init(&recording->refs);
	INIT_LIST_HEAD(&recording->logged);
	mutex_init(&recording->state_lock);
	INIT_WORK(&recording->trigger_work, trigger_fired);
	xtrace_budget_init(recording);

	err = lane_init(lane, config, why) ?: xtrace_clock_init(recording, config->clock, why);
	if (err)
		return err;
	if (xtrace_area_alloc(&recording->status_page, PAGE_SIZE, NUMA_NO_NODE))
		return refuse(why, -ENOMEM, "out of memory");
	lane->status = recording->status_page.address;
	recording->triggers_a_round = lane->triggers.limit;

	err = xtrace_filter_init(&lane->filter, config, why);
	if (!err && (config->flags & XTRACE_RECORD_SCHEDULER) &&
	    !cpumask_subset(cpu_present_mask, lane->filter.cpus))
		lane->info.flags |= XTRACE_RECORD_SOME_CPUS;
	return err;
}

static int find_free_lane(struct xtrace_reason *why)
{
	unsigned int number;
	struct lane *lane;
	int length;

	if (!xtrace_lanes[LANE_FIRST])
		return LANE_FIRST;
	for (number = 1; number <= XTRACE_MAX_RECORDINGS; number++)
		if (!xtrace_lanes[number])
			return number;

	length = scnprintf(why->text, sizeof(why->text), "all %d recordings are in use, by",
			   XTRACE_MAX_RECORDINGS);
	for_each_lane(lane) {
		const struct owner *owner = &recording_of(lane)->owner;

		length += scnprintf(why->text + length, sizeof(why->text) - length,
				    " %s (pid %d)%s", owner->name, pid_vnr(owner->pid),
				    lane->number < XTRACE_MAX_RECORDINGS ? "," : "");
	}
	return -EBUSY;
}

static void set_lane(unsigned int number, struct lane *lane)
{
	lockdep_assert_held(&xtrace_mutex);
	assert_cpus_locked();

	mutex_lock(&table_lock);
	/* A reader of the table finds it whole. */
	smp_store_release(&xtrace_lanes[number], lane);
	mutex_unlock(&table_lock);
}

static int add_lane(struct lane *lane, struct xtrace_reason *why)
{
	int err, number = find_free_lane(why);

	if (number < 0)
		return number;
	lane->number = number;
	if (number == LANE_FIRST && lane->mode == MODE_COUNTER)
		lane->mode = MODE_FIRST;
	/* 0 is no id. */
	if (!++last_id)
		last_id++;
	lane->info.id = last_id;

	cpus_read_lock();
	err = xtrace_buffers_alloc(lane, why);
	if (err) {
		xtrace_buffers_free(lane);
	} else {
		set_lane(number, lane);
		xtrace_calibrate(lane);
	}
	cpus_read_unlock();
	if (!err)
		xtrace_routes_update();
	return err;
}

static int get_tracepoints(struct recording *recording, struct xtrace_reason *why)
{
	int err = recording->has_tracepoints ? 0 : xtrace_tracepoints_get(why);

	recording->has_tracepoints = !err;
	return err;
}

/* The cgroup's service may restart before the recording starts, while patching takes place. */
static int follow_cgroup(struct recording *recording, struct xtrace_reason *why)
{
	int err;

	mutex_lock(&xtrace_mutex);
	err = get_tracepoints(recording, why);
	mutex_unlock(&xtrace_mutex);
	if (!err && xtrace_cgroup_filter_missed_rmdir(&recording->lane.filter))
		return refuse(why, -ENOENT, "that cgroup has been removed");
	return err;
}

struct recording *xtrace_recording_create(const struct xtrace_config *config,
					  struct xtrace_reason *why)
{
	struct recording *recording = kvzalloc(sizeof(*recording), GFP_KERNEL);
	int err;

	if (!recording)
		return ERR_PTR(refuse(why, -ENOMEM, "out of memory"));

	err = check_config(config, why) ?: recording_init(recording, config, why);
	if (!err && mutex_lock_interruptible(&xtrace_mutex))
		err = refuse(why, -EINTR, "interrupted");
	if (!err) {
		err = add_lane(&recording->lane, why);
		mutex_unlock(&xtrace_mutex);
	}
	if (err) {
		recording_free(recording);
		return ERR_PTR(err);
	}
	if (recording->lane.filter.cgroup)
		err = follow_cgroup(recording, why);
	if (err) {
		xtrace_recording_put(recording);
		return ERR_PTR(err);
	}
	return recording;
}

static int start(struct recording *recording, struct xtrace_reason *why)
{
	int err;

	if (lane_state(&recording->lane) != XTRACE_STATE_CREATED)
		return refuse(why, -EINVAL, "a recording starts only once");
	err = get_tracepoints(recording, why);
	if (!err && (recording->lane.info.flags & XTRACE_RECORD_OOPS)) {
		err = xtrace_oops_get(why);
		recording->has_oops = !err;
	}
	if (err)
		return err;

	xtrace_filter_adopt(&recording->lane.filter);
	recording->lane.info.start_realtime = ktime_get_real_ns();
	recording->lane.info.start_time = lane_now(&recording->lane);
	WRITE_ONCE(recording->lane.status->state, XTRACE_STATE_RUNNING);
	xtrace_watch_set_live(&recording->lane, true);
	xtrace_budget_start(recording);
	xtrace_clock_start(recording);
	return 0;
}

int xtrace_recording_start(struct recording *recording, struct xtrace_reason *why)
{
	int err;

	if (mutex_lock_interruptible(&xtrace_mutex))
		return refuse(why, -EINTR, "interrupted");
	mutex_lock(&recording->state_lock);
	err = start(recording, why);
	mutex_unlock(&recording->state_lock);
	mutex_unlock(&xtrace_mutex);
	return err;
}

/* Ends the log at once, even while another task holds xtrace_mutex to patch. */
static void end_log(struct recording *recording)
{
	struct lane *lane = &recording->lane;

	mutex_lock(&recording->state_lock);
	if (lane_state(lane) != XTRACE_STATE_STOPPED) {
		if (!lane_is_paused(lane))
			xtrace_triggers_close_log(recording);
		WRITE_ONCE(lane->status->paused, 0);
		/* A reader that sees it stopped sees all that it has to read. */
		smp_store_release(&lane->status->state, XTRACE_STATE_STOPPED);
		wake_up_interruptible_all(&lane->policy.readers);
	}
	mutex_unlock(&recording->state_lock);
}

/* Ends the log, and takes back all that it costs the machine, apart from memory. */
void xtrace_recording_stop(struct recording *recording)
{
	end_log(recording);

	mutex_lock(&xtrace_mutex);
	xtrace_selection_clear(recording->lane.number);
	xtrace_logged_detach(recording);
	if (recording->has_tracepoints)
		xtrace_tracepoints_put();
	if (recording->has_oops)
		xtrace_oops_put();
	recording->has_tracepoints = false;
	recording->has_oops = false;
	if (!recording->stop_ticket)
		recording->stop_ticket = xtrace_settle_request();
	mutex_unlock(&xtrace_mutex);
}

static void recording_destroy(struct kref *refs)
{
	struct recording *recording = container_of(refs, struct recording, refs);
	struct lane *lane = &recording->lane;

	xtrace_recording_stop(recording);
	xtrace_budget_exit(recording);
	irq_work_sync(&lane->triggers.irq_work);
	cancel_work_sync(&recording->trigger_work);
	xtrace_clock_exit(recording);
	/* A task can be preempted in a trampoline, between reading its mode and writing. */
	xtrace_settle_wait(recording->stop_ticket);
	xtrace_logged_free(recording);

	mutex_lock(&xtrace_mutex);
	xtrace_probes_free(lane->number);
	cpus_read_lock();
	set_lane(lane->number, NULL);
	cpus_read_unlock();

	/* Waits for those who found it in the table, with interrupts off. */
	kick_all_cpus_sync();
	irq_work_sync(&lane->policy.wake);
	recording_free(recording);
	mutex_unlock(&xtrace_mutex);
}

/* Returns NULL if there is none with that id. */
struct recording *xtrace_recording_get(u32 id)
{
	struct recording *found = NULL;
	struct lane *lane;

	mutex_lock(&table_lock);
	for_each_lane(lane)
		if (lane->info.id == id && kref_get_unless_zero(&recording_of(lane)->refs))
			found = recording_of(lane);
	mutex_unlock(&table_lock);
	return found;
}

/* The last one waits for a grace period. */
void xtrace_recording_put(struct recording *recording)
{
	might_sleep();
	lockdep_assert_not_held(&xtrace_mutex);
	lockdep_assert_not_held(&xtrace_catalog_mutex);
	kref_put(&recording->refs, recording_destroy);
}

static LLIST_HEAD(orphans);

static void destroy_orphans(struct work_struct *work)
{
	struct recording *recording, *next;

	llist_for_each_entry_safe(recording, next, llist_del_all(&orphans), orphan)
		recording_destroy(&recording->refs);
}

static DECLARE_WORK(orphans_work, destroy_orphans);

static void make_orphan(struct kref *refs)
{
	llist_add(&container_of(refs, struct recording, refs)->orphan, &orphans);
	queue_work(system_dfl_wq, &orphans_work);
}

/* For netlink handlers, which hold a lock of the kernel's: a worker destroys the recording. */
void xtrace_recording_put_nowait(struct recording *recording)
{
	kref_put(&recording->refs, make_orphan);
}

/* Once no request can come. */
void xtrace_recordings_exit(void)
{
	flush_work(&orphans_work);
}

/* For a caller that holds both the recording and the module. */
int xtrace_recording_persist(struct recording *recording, bool persist, struct xtrace_reason *why)
{
	if (!recording->lane.policy.overwrite)
		return refuse(why, -EINVAL, "only a flight recording can do without a reader");

	mutex_lock(&recording->state_lock);
	if (persist && !recording->persistent) {
		kref_get(&recording->refs);
		__module_get(THIS_MODULE);
	} else if (!persist && recording->persistent) {
		xtrace_recording_put(recording);
		module_put(THIS_MODULE);
	}
	WRITE_ONCE(recording->persistent, persist);
	mutex_unlock(&recording->state_lock);
	return 0;
}
