/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_SLED_PIN_H
#define XTRACE_SLED_PIN_H

#include <linux/workqueue.h>

int xtrace_pin_follow_kprobes(struct delayed_work *work);
void xtrace_pin_unfollow_kprobes(void);
void xtrace_pin_module(void);
void xtrace_pin_review(unsigned long delay);
void xtrace_pin_release(void);
void xtrace_pin_exit(void);

#endif
