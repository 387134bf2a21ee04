/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_CALLS_STACK_H
#define XTRACE_CALLS_STACK_H

#include "calls/pairing.h"

/* @task runs its program's code, so any of the kernel's calls that are open have ended unseen. */
void stack_leave_kernel(struct calls *calls, struct task *task);
/* Opens the program's call of a PROGRAM_KIND_INSIDE, unless it is open. */
void stack_resume(struct calls *calls, struct task *task, const struct xtrace_record *record);
void stack_enter(struct calls *calls, struct task *task, const struct event *event);
void stack_leave(struct calls *calls, struct task *task, const struct event *event);
/* The innermost call with @frame goes on in the next that is entered. */
void stack_jump(struct task *task, uint32_t frame);
void stack_turn_off(struct calls *calls, struct task *task, uint32_t id);
/* Ends what ends with the call that has just returned. */
void stack_after_return(struct calls *calls, struct task *task, bool tail_called);
/* Gives up all of @task's calls. */
void stack_forget(struct calls *calls, struct task *task, enum call_ending ending);
/* Records are missing: gives up the calls that may have ended. Returns whether any are left. */
bool stack_lose(struct calls *calls, struct task *task);
/* The innermost open call of that function and frame, or NULL. */
struct open_call *stack_find(const struct task *task, uint32_t id, uint32_t frame);
/* The VALUES and the STACK that come at @next, for the caller to free; or NULL. */
struct capture *stack_copy_planned(const struct xtrace_record *next,
				   const struct xtrace_record *end);

#endif
