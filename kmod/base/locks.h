/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The lock order. Each lock is taken inside its parents in this tree.
 *
 *   xtrace_mutex               functions, probes, patching, and the life of recordings
 *     recording.state_lock     one recording's state and clock
 *       the kernel's locks for tracepoints, ftrace and CPU hotplug
 *     cpus_read_lock()         with xtrace_mutex, changes to xtrace_lanes[]
 *       table_lock             recording.c: finding a recording by its id
 *     module_mutex
 *       ftrace_lock
 *       xtrace_catalog_mutex   with xtrace_mutex, adding and removing objects, probes and rules
 *     kprobe_mutex
 *       cpus_read_lock()
 *         text_mutex
 *
 * Patching holds xtrace_mutex for seconds, and a recording's reader must not wait for that. So
 * ending the log takes only state_lock, and a dump only table_lock and xtrace_catalog_mutex.
 * A dump can therefore see a probe's fields change.
 *
 * xtrace holds no lock while it waits for a Tasks RCU grace period, which a task that loops in
 * the kernel can delay without limit: see select/settle.c.
 *
 * A writer (log/writer.h) takes no lock. It has interrupts off, so what it reads is unlinked
 * first, and freed after kick_all_cpus_sync().
 */
#ifndef XTRACE_BASE_LOCKS_H
#define XTRACE_BASE_LOCKS_H

#include <linux/mutex.h>

extern struct mutex xtrace_mutex;
extern struct mutex xtrace_catalog_mutex;

#endif
