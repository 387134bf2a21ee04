/* SPDX-License-Identifier: GPL-2.0 */
/* Requests to the module's generic netlink family, one at a time. */
#ifndef XTRACE_ENGINE_KMOD_NETLINK_H
#define XTRACE_ENGINE_KMOD_NETLINK_H

#include <libmnl/libmnl.h>
#include <linux/genetlink.h>

typedef void netlink_reply_fn(const struct nlmsghdr *message, void *context);

/* A message with room for @size bytes of attributes, and a few more; NULL if there is no family. */
struct nlmsghdr *netlink_request(uint8_t command, uint16_t flags, size_t size);
/* Lets a request have @wanted bytes of attributes, or as many as it returns if that is fewer. */
size_t netlink_make_room(size_t wanted);

/* Sends @request and frees it. Returns 0 or a negative errno, after the last reply. */
int netlink_exchange(struct nlmsghdr *request, netlink_reply_fn *reply, void *context);
/* Why the last exchange failed: in the module's words, if it gave any. */
const char *netlink_reason(void);

#endif
