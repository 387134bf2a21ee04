// SPDX-License-Identifier: GPL-2.0
/* The life of a recording: created, running, stopped, destroyed. */
#include <linux/audit.h>
#include <linux/cpu.h>
#include <linux/slab.h>

#include "compat/kernel.h"
#include "recording/calibrate.h"
#include "recording/oops.h"
#include "recording/recording.h"
#include "recording/route.h"
#include "recording/selection.h"
#include "recording/settle.h"
#include "recording/tracepoints.h"
#include "recording/wakeup.h"
#include "recording/watch.h"
#include "sled/catalog.h"

#define KNOWN_FLAGS	(2 * XTRACE_RECORD_OOPS - 1)
#define DEFAULT_BUFFER	SZ_16M
#define MILLION		1000000

static_assert(XTRACE_MAX_RECORDINGS < LANE_GENERAL);

struct recording *recordings[NR_LANES] __read_mostly;

/* Lets recording_get() do without the outer locks. */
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
	buffers_free(recording);
	wakeups_free(recording);
	filter_free(&recording->filter);
	area_free(&recording->status_page);
	put_pid(recording->owner.pid);
	kfree(recording);
}

static int recording_init(struct recording *recording, const struct xtrace_config *config,
			  struct xtrace_reason *why)
{
	struct xtrace_info *info = &recording->info;
	struct owner *owner = &recording->owner;
	int err;

	info->flags = config->flags;
	info->clock = config->clock;
	err = clock_choose(&info->clock, why);
	if (err)
		return err;
	info->clock_hz = clock_hz(info->clock);
	info->nr_cpus = nr_cpu_ids;
	info->buffer_size = config->buffer_size ? roundup_pow_of_two(config->buffer_size)
						: DEFAULT_BUFFER;
	info->max_overhead = config->max_overhead;
	recording->mode = info->flags & XTRACE_RECORD_ARGS ? MODE_SLOW : clock_mode(info->clock);

	owner->pid = get_pid(task_tgid(current));
	owner->uid = audit_loginuid_set(current) ? audit_get_loginuid(current) : current_uid();
	get_task_comm(owner->name, current);

	kref_init(&recording->refs);
	mutex_init(&recording->state_lock);
	ring_policy_init(&recording->policy);
	recording->policy.overwrite = info->flags & XTRACE_RECORD_FLIGHT;
	recording->policy.keep_half = config->max_triggers > 1;
	triggers_init(&recording->triggers, config->max_triggers ?: 1);
	budget_init(&recording->budget);
	clock_init(recording);

	if (area_alloc(&recording->status_page, PAGE_SIZE, NUMA_NO_NODE) ||
	    wakeups_alloc(recording))
		return refuse(why, -ENOMEM, "out of memory");
	recording->status = recording->status_page.address;
	return filter_init(&recording->filter, config, why);
}

static int find_lane(struct xtrace_reason *why)
{
	struct recording *recording;
	unsigned int lane;
	int length;

	for (lane = 1; lane <= XTRACE_MAX_RECORDINGS; lane++)
		if (!recordings[lane])
			return lane;

	length = scnprintf(why->text, sizeof(why->text), "all %d recordings are in use, by",
			   XTRACE_MAX_RECORDINGS);
	for_each_recording(recording)
		length += scnprintf(why->text + length, sizeof(why->text) - length,
				    " %s (pid %d)%s", recording->owner.name,
				    pid_vnr(recording->owner.pid),
				    recording->lane < XTRACE_MAX_RECORDINGS ? "," : "");
	return -EBUSY;
}

static void set_lane(unsigned int lane, struct recording *recording)
{
	mutex_lock(&table_lock);
	/* Whoever finds it there finds it whole. */
	smp_store_release(&recordings[lane], recording);
	mutex_unlock(&table_lock);
}

static int take_lane(struct recording *recording, struct xtrace_reason *why)
{
	int err, lane = find_lane(why);

	if (lane < 0)
		return lane;
	recording->lane = lane;
	recording->info.id = ++last_id ?: ++last_id;

	cpus_read_lock();
	err = buffers_alloc(recording, why);
	if (err) {
		buffers_free(recording);
	} else {
		set_lane(lane, recording);
		calibrate(recording);
	}
	cpus_read_unlock();
	if (!err)
		routes_update();
	return err;
}

static int get_tracepoints(struct recording *recording, struct xtrace_reason *why)
{
	int err = recording->has_tracepoints ? 0 : tracepoints_get(why);

	recording->has_tracepoints = !err;
	return err;
}

/* Its service may be restarted before the start, while functions are being patched. */
static int follow_cgroup(struct recording *recording, struct xtrace_reason *why)
{
	int err;

	mutex_lock(&xtrace_mutex);
	err = get_tracepoints(recording, why);
	mutex_unlock(&xtrace_mutex);
	if (!err && filter_missed_rmdir(&recording->filter))
		return refuse(why, -ENOENT, "that cgroup has been removed");
	return err;
}

struct recording *recording_create(const struct xtrace_config *config, struct xtrace_reason *why)
{
	struct recording *recording = kzalloc(sizeof(*recording), GFP_KERNEL);
	int err;

	if (!recording)
		return ERR_PTR(refuse(why, -ENOMEM, "out of memory"));

	err = check_config(config, why) ?: recording_init(recording, config, why);
	if (!err && mutex_lock_interruptible(&xtrace_mutex))
		err = refuse(why, -EINTR, "interrupted");
	if (!err) {
		err = take_lane(recording, why);
		mutex_unlock(&xtrace_mutex);
	}
	if (err) {
		recording_free(recording);
		return ERR_PTR(err);
	}
	err = recording->filter.cgroup ? follow_cgroup(recording, why) : 0;
	if (err) {
		recording_put(recording);
		return ERR_PTR(err);
	}
	return recording;
}

static int start(struct recording *recording, struct xtrace_reason *why)
{
	int err;

	if (recording_state(recording) != XTRACE_STATE_CREATED)
		return refuse(why, -EINVAL, "a recording starts only once");
	err = get_tracepoints(recording, why);
	if (!err && (recording->info.flags & XTRACE_RECORD_OOPS)) {
		err = oops_get(why);
		recording->has_oops = !err;
	}
	if (err)
		return err;

	filter_adopt(&recording->filter);
	recording->info.start_realtime = ktime_get_real_ns();
	recording->info.start_time = recording_now(recording);
	WRITE_ONCE(recording->status->state, XTRACE_STATE_RUNNING);
	watch_set_live(recording->lane, true);
	budget_start(recording);
	clock_start(recording);
	return 0;
}

int recording_start(struct recording *recording, struct xtrace_reason *why)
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

/* Ends the log at once, whoever is patching. */
void recording_halt(struct recording *recording)
{
	mutex_lock(&recording->state_lock);
	if (recording_state(recording) != XTRACE_STATE_STOPPED) {
		watch_set_live(recording->lane, false);
		WRITE_ONCE(recording->policy.closed, true);
		buffers_flush(recording);
		recording->info.realtime = ktime_get_real_ns();
		recording->info.stop_time = max(recording_now(recording),
						recording->clock.sound_at);
		triggers_publish(recording);
		/* A reader that sees it stopped sees all that it has to read. */
		smp_store_release(&recording->status->state, XTRACE_STATE_STOPPED);
		wake_up_interruptible_all(&recording->policy.readers);
	}
	mutex_unlock(&recording->state_lock);
}

/* Halts it, and takes back all that it costs the machine, apart from memory. */
void recording_stop(struct recording *recording)
{
	recording_halt(recording);

	mutex_lock(&xtrace_mutex);
	selection_clear(recording->lane);
	if (recording->has_tracepoints)
		tracepoints_put();
	if (recording->has_oops)
		oops_put();
	recording->has_tracepoints = false;
	recording->has_oops = false;
	if (!recording->stop_ticket)
		recording->stop_ticket = settle_request();
	mutex_unlock(&xtrace_mutex);
}

static void recording_destroy(struct kref *refs)
{
	struct recording *recording = container_of(refs, struct recording, refs);

	recording_stop(recording);
	budget_exit(&recording->budget);
	triggers_exit(&recording->triggers);
	clock_exit(recording);
	/* A task can be preempted in a trampoline, between seeing its mode and writing. */
	settle_wait(recording->stop_ticket);

	mutex_lock(&xtrace_mutex);
	selection_forget(recording->lane);
	cpus_read_lock();
	set_lane(recording->lane, NULL);
	cpus_read_unlock();

	/* For those who found it in the table, with interrupts off. */
	kick_all_cpus_sync();
	irq_work_sync(&recording->policy.wake);
	recording_free(recording);
	mutex_unlock(&xtrace_mutex);
}

/* Returns NULL if there is none with that id. */
struct recording *recording_get(u32 id)
{
	struct recording *recording, *found = NULL;

	mutex_lock(&table_lock);
	for_each_recording(recording)
		if (recording->info.id == id && kref_get_unless_zero(&recording->refs))
			found = recording;
	mutex_unlock(&table_lock);
	return found;
}

/* It may wait for a grace period, so not under any lock that others need. */
void recording_put(struct recording *recording)
{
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

/* For a caller under generic netlink's lock. */
void recording_put_nowait(struct recording *recording)
{
	kref_put(&recording->refs, make_orphan);
}

/* Once no request can come. */
void recordings_exit(void)
{
	flush_work(&orphans_work);
}

/* For a caller that holds both the recording and the module. */
int recording_persist(struct recording *recording, bool persist, struct xtrace_reason *why)
{
	if (!recording->policy.overwrite)
		return refuse(why, -EINVAL, "only a flight recording can do without a reader");

	mutex_lock(&recording->state_lock);
	if (persist && !recording->persistent) {
		kref_get(&recording->refs);
		__module_get(THIS_MODULE);
	} else if (!persist && recording->persistent) {
		recording_put(recording);
		module_put(THIS_MODULE);
	}
	WRITE_ONCE(recording->persistent, persist);
	mutex_unlock(&recording->state_lock);
	return 0;
}
