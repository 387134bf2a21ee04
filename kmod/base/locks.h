/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The lock order. A lock nests inside those above it that are indented less.
 *
 *   xtrace_mutex               functions, probes, patching, and the life of recordings
 *     recording.state_lock     one recording's state and clock
 *       the kernel's locks for tracepoints, ftrace and CPU hotplug
 *     cpus_read_lock()         with xtrace_mutex, changes to xtrace_lanes[]
 *       table_lock             recording.c: finding a recording by its id
 *     module_mutex
 *       ftrace_lock
 *       xtrace_catalog_mutex   with xtrace_mutex, changes to the catalog, probes and rules
 *     kprobe_mutex
 *       text_mutex
 *
 * Patching holds xtrace_mutex for seconds. A reader of a recording must not wait for that, so
 * stopping needs only state_lock, a lookup table_lock, and a dump xtrace_catalog_mutex.
 *
 * No lock is held across a Tasks RCU grace period, which a task that loops in the kernel can
 * delay without limit: see select/settle.c.
 *
 * Code in log/ takes no lock. It runs with interrupts off, so what it reads is unlinked first
 * and freed after kick_all_cpus_sync().
 */
#ifndef XTRACE_BASE_LOCKS_H
#define XTRACE_BASE_LOCKS_H

#include <linux/mutex.h>

extern struct mutex xtrace_mutex;
extern struct mutex xtrace_catalog_mutex;

#endif
