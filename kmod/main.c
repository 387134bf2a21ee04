// SPDX-License-Identifier: GPL-2.0
#include "arch/arch.h"
#include "control/device.h"
#include "control/netlink.h"
#include "log/task.h"
#include "recording/buffers.h"
#include "recording/oops.h"
#include "recording/recording.h"
#include "recording/suspend.h"
#include "recording/tracepoints.h"
#include "select/modules.h"
#include "select/probe.h"
#include "select/selection.h"
#include "select/settle.h"
#include "sled/catalog.h"
#include "sled/patch.h"

/* Once no request can come, and while modules are still being followed. */
static void restore_everything(void)
{
	xtrace_recordings_exit();
	mutex_lock(&xtrace_mutex);
	xtrace_selection_clear(GLOBAL);
	mutex_unlock(&xtrace_mutex);
	xtrace_patch_exit();
	xtrace_oops_exit();
	xtrace_tracepoints_exit();
}

static int __init add_dummy(void (*dummy)(void))
{
	return xtrace_directory_add(xtrace_arch_dummy_entry(dummy), ID_DUMMY);
}

/* The functions that calibration times need ids too. */
static int __init add_dummies(void)
{
	return add_dummy(xtrace_dummy_return) ?: add_dummy(xtrace_dummy_tail) ?:
	       add_dummy(xtrace_dummy_leaves) ?: add_dummy(xtrace_dummy_hooked);
}

static int __init xtrace_load(void)
{
	int err;

	xtrace_probes_init();
	xtrace_task_init();

	err = xtrace_symbols_resolve(xtrace_arch_symbols) ?: xtrace_arch_init();
	if (err)
		return err;
	err = xtrace_directory_init();
	if (err)
		goto exit_arch;
	err = add_dummies() ?: xtrace_hooks_init();
	if (err)
		goto exit_directory;
	err = xtrace_catalog_init();
	if (err)
		goto exit_hooks;
	err = xtrace_buffers_init();
	if (err)
		goto exit_catalog;
	err = xtrace_modules_init();
	if (err)
		goto exit_buffers;
	err = xtrace_family_init();
	if (err)
		goto exit_modules;
	/* The last that can fail, because an open descriptor cannot be taken back. */
	err = xtrace_device_init();
	if (err)
		goto exit_family;
	xtrace_suspend_init();
	return 0;

exit_family:
	xtrace_family_exit();
	restore_everything();
exit_modules:
	xtrace_modules_exit();
	xtrace_settle_exit();
exit_buffers:
	xtrace_buffers_exit();
exit_catalog:
	xtrace_catalog_exit();
exit_hooks:
	xtrace_hooks_exit();
exit_directory:
	xtrace_directory_exit();
exit_arch:
	xtrace_arch_exit();
	return err;
}

/* No descriptor is open, and no recording persists: each of those holds the module. */
static void __exit xtrace_unload(void)
{
	xtrace_suspend_exit();
	xtrace_device_exit();
	xtrace_family_exit();
	restore_everything();
	xtrace_modules_exit();
	xtrace_settle_exit();
	xtrace_buffers_exit();
	xtrace_catalog_exit();
	xtrace_hooks_exit();
	xtrace_directory_exit();
	xtrace_arch_exit();
}

module_init(xtrace_load);
module_exit(xtrace_unload);

MODULE_DESCRIPTION("Function tracer with entry and exit sleds");
MODULE_VERSION(XTRACE_RELEASE);
MODULE_LICENSE("GPL");
