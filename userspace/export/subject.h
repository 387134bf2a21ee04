/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_EXPORT_SUBJECT_H
#define XTRACE_EXPORT_SUBJECT_H

#include "export/export.h"
#include "summary/profile.h"

/*
 * The function that is most worth explaining, or NULL if no call is complete. It is that of the
 * first trigger, or else the one whose slowest call took longest. A function comes last if that
 * call was an idle task's, or mostly an interruptible sleep, as a call of poll() or wait() is.
 */
const struct recorded_function *choose_subject(const struct export_job *job,
					       const struct profile *profile);

#endif
