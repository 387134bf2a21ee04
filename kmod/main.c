// SPDX-License-Identifier: GPL-2.0
#include "compat/kernel.h"
#include "arch/x86/stub.h"
#include "control/device.h"
#include "control/netlink.h"
#include "recording/hook.h"
#include "recording/modules.h"
#include "recording/oops.h"
#include "recording/rule.h"
#include "recording/selection.h"
#include "recording/settle.h"
#include "recording/suspend.h"
#include "recording/tracepoints.h"
#include "recording/watch.h"
#include "sled/catalog.h"
#include "sled/patch.h"

/* Once no request can come, and while modules are still being followed. */
static void restore_everything(void)
{
	recordings_exit();
	mutex_lock(&xtrace_mutex);
	selection_clear(GLOBAL);
	mutex_unlock(&xtrace_mutex);
	patch_exit();
	oops_exit();
	tracepoints_exit();
}

static int __init xtrace_load(void)
{
	int err;

	rules_init();
	watch_init();

	err = symbols_resolve() ?: stubs_init() ?: lanes_init();
	if (err)
		return err;
	err = catalog_init();
	if (err)
		goto exit_lanes;
	err = hooks_init();
	if (err)
		goto exit_catalog;
	err = buffers_init();
	if (err)
		goto exit_hooks;
	err = modules_init();
	if (err)
		goto exit_buffers;
	err = family_init();
	if (err)
		goto exit_modules;
	/* The last that can fail, because an open descriptor cannot be taken back. */
	err = device_init();
	if (err)
		goto exit_family;
	suspend_watch();
	return 0;

exit_family:
	family_exit();
	restore_everything();
exit_modules:
	modules_exit();
	settle_exit();
exit_buffers:
	buffers_exit();
exit_hooks:
	hooks_exit();
exit_catalog:
	catalog_exit();
exit_lanes:
	lanes_exit();
	return err;
}

/* There is no recording: each holds the module. */
static void __exit xtrace_unload(void)
{
	suspend_unwatch();
	device_exit();
	family_exit();
	restore_everything();
	modules_exit();
	settle_exit();
	buffers_exit();
	hooks_exit();
	catalog_exit();
	lanes_exit();
}

module_init(xtrace_load);
module_exit(xtrace_unload);

MODULE_DESCRIPTION("Function tracer with entry and exit sleds");
MODULE_VERSION(XTRACE_RELEASE);
MODULE_LICENSE("GPL");
