// SPDX-License-Identifier: GPL-2.0
/* Follows a filter's cgroup. A service's restart removes its cgroup, and makes a new one. */
#include <linux/cgroup.h>
#include <linux/slab.h>

#include "log/watch.h"
#include "recording/cgroup.h"
#include "recording/watch.h"

int xtrace_cgroup_filter_init(struct filter *filter, const struct xtrace_config *config,
			      struct xtrace_reason *why)
{
	struct cgroup *cgroup;

	if (!(config->flags & XTRACE_RECORD_CGROUP))
		return 0;
#ifdef CONFIG_CGROUPS
	cgroup = cgroup_get_from_fd(config->cgroup_fd);
#else
	cgroup = ERR_PTR(-EOPNOTSUPP);
#endif
	if (IS_ERR(cgroup))
		return refuse(why, PTR_ERR(cgroup), "that is not a cgroup2 directory");
	filter->cgroup = cgroup;
	filter->removed_path = kzalloc(PATH_MAX, GFP_KERNEL);
	return filter->removed_path ? 0 : refuse(why, -ENOMEM, "out of memory");
}

/* Not inlined: scripts/check-indirect-calls knows it by name. */
static noinline void put_cgroup(struct cgroup *cgroup)
{
	cgroup_put(cgroup);
}

void xtrace_cgroup_filter_free(struct filter *filter)
{
	if (filter->cgroup)
		put_cgroup(filter->cgroup);
	kfree(filter->removed_path);
}

bool xtrace_cgroup_filter_missed_rmdir(const struct filter *filter)
{
	bool missed = false;

#ifdef CONFIG_CGROUPS
	rcu_read_lock();
	missed = !(READ_ONCE(filter->cgroup)->self.flags & CSS_ONLINE) &&
		 !READ_ONCE(filter->removed_path[0]);
	rcu_read_unlock();
#endif
	return missed;
}

static void refresh_all(struct work_struct *work)
{
	xtrace_watch_refresh_all();
}

static DECLARE_WORK(refresh_work, refresh_all);

/* A task that moves itself is filtered anew at once. One that runs elsewhere needs an IPI. */
void xtrace_on_cgroup_attach(void *data, struct cgroup *cgroup, const char *path,
			     struct task_struct *task, bool whole_group)
{
	struct writer writer;
	bool matters = false;
	struct lane *lane;

	if (!writer_begin(&writer))
		return;
	for_each_lane(lane)
		matters |= !!lane->filter.cgroup;
	xtrace_watch_refresh(&writer);
	writer_end(&writer);
	if (matters)
		schedule_work(&refresh_work);
}

void xtrace_on_cgroup_rmdir(void *data, struct cgroup *cgroup, const char *path)
{
	struct writer writer;
	struct lane *lane;

	assert_kernel_lock(cgroup_mutex);
	if (!writer_begin(&writer))
		return;
	for_each_lane(lane)
		if (cgroup == lane->filter.cgroup)
			strscpy(lane->filter.removed_path, path, PATH_MAX);
	writer_end(&writer);
}

/* A cgroup is freed after an RCU grace period, so other CPUs may go on reading the old one. */
static void replace_cgroup(struct filter *filter, struct cgroup *cgroup, const char *path)
{
#ifdef CONFIG_CGROUPS
	struct cgroup *old = filter->cgroup;

	if (!old || cgroup->root != old->root || strcmp(path, filter->removed_path))
		return;
	cgroup_get(cgroup);
	WRITE_ONCE(filter->cgroup, cgroup);
	WRITE_ONCE(filter->removed_path[0], '\0');
	put_cgroup(old);
#endif
}

void xtrace_on_cgroup_mkdir(void *data, struct cgroup *cgroup, const char *path)
{
	struct writer writer;
	struct lane *lane;

	assert_kernel_lock(cgroup_mutex);
	if (!writer_begin(&writer))
		return;
	for_each_lane(lane)
		replace_cgroup(&lane->filter, cgroup, path);
	writer_end(&writer);
}

void xtrace_cgroups_exit(void)
{
	cancel_work_sync(&refresh_work);
}
