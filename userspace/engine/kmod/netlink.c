// SPDX-License-Identifier: GPL-2.0
#include "engine/kmod/netlink.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <xtrace/netlink.h>

#include "base/memory.h"
#include "engine/machine.h"

#define RECEIVE_SIZE 32768 /* the most that the kernel puts in one part of a dump */
#define SMALL_REQUEST 4096

static struct mnl_socket *connection;
static uint16_t family;
static char reason[256];

static struct nlmsghdr *new_message(uint16_t type, uint8_t command, uint16_t flags, size_t size)
{
	static uint32_t sequence;
	struct nlmsghdr *message = mnl_nlmsg_put_header(xcalloc(1, SMALL_REQUEST + size));
	struct genlmsghdr *header = mnl_nlmsg_put_extra_header(message, sizeof(*header));

	message->nlmsg_type = type;
	message->nlmsg_flags = NLM_F_REQUEST | (flags ?: NLM_F_ACK);
	message->nlmsg_seq = ++sequence;
	header->cmd = command;
	header->version = XTRACE_GENL_VERSION;
	return message;
}

static void read_family(const struct nlmsghdr *message, void *context)
{
	const struct nlattr *attribute;

	mnl_attr_for_each(attribute, message, GENL_HDRLEN)
		if (mnl_attr_get_type(attribute) == CTRL_ATTR_FAMILY_ID)
			*(uint16_t *)context = mnl_attr_get_u16(attribute);
}

static void find_family(void)
{
	struct nlmsghdr *request = new_message(GENL_ID_CTRL, CTRL_CMD_GETFAMILY, 0, 0);
	int on = 1;

	if (!connection) {
		connection = mnl_socket_open2(NETLINK_GENERIC, SOCK_CLOEXEC);
		if (!connection || mnl_socket_bind(connection, 0, MNL_SOCKET_AUTOPID) ||
		    mnl_socket_setsockopt(connection, NETLINK_EXT_ACK, &on, sizeof(on)) ||
		    mnl_socket_setsockopt(connection, NETLINK_CAP_ACK, &on, sizeof(on)))
			die("cannot open a netlink socket: %m");
	}
	mnl_attr_put_strz(request, CTRL_ATTR_FAMILY_NAME, XTRACE_GENL_NAME);
	netlink_exchange(request, read_family, &family);
}

struct nlmsghdr *netlink_request(uint8_t command, uint16_t flags, size_t size)
{
	if (!family)
		find_family();
	return family ? new_message(family, command, flags, size) : NULL;
}

/* An acknowledgement and the end of a dump both begin with an errno. */
static int read_ending(const struct nlmsghdr *message)
{
	size_t skip = message->nlmsg_type == NLMSG_ERROR ? sizeof(struct nlmsgerr) : sizeof(int);
	const struct nlattr *attribute;

	if (message->nlmsg_flags & NLM_F_ACK_TLVS)
		mnl_attr_for_each(attribute, message, skip)
			if (mnl_attr_get_type(attribute) == NLMSGERR_ATTR_MSG)
				snprintf(reason, sizeof(reason), "%s", mnl_attr_get_str(attribute));
	return *(int *)mnl_nlmsg_get_payload(message);
}

static int receive(netlink_reply_fn *reply, void *context)
{
	union {
		struct nlmsghdr first;
		char bytes[RECEIVE_SIZE];
	} buffer;

	for (;;) {
		int left = (int)mnl_socket_recvfrom(connection, &buffer, sizeof(buffer));

		if (left < 0 && errno != EINTR)
			return -errno;
		for (const struct nlmsghdr *message = &buffer.first; mnl_nlmsg_ok(message, left);
		     message = mnl_nlmsg_next(message, &left)) {
			if (message->nlmsg_type == NLMSG_ERROR || message->nlmsg_type == NLMSG_DONE)
				return read_ending(message);
			if (reply)
				reply(message, context);
		}
	}
}

size_t netlink_make_room(size_t wanted)
{
	int fd = mnl_socket_get_fd(connection), size = (int)(wanted + SMALL_REQUEST);
	socklen_t length = sizeof(size);

	/* Without CAP_NET_ADMIN, net.core.wmem_max bounds it. */
	if (setsockopt(fd, SOL_SOCKET, SO_SNDBUFFORCE, &size, length))
		setsockopt(fd, SOL_SOCKET, SO_SNDBUF, &size, length);
	getsockopt(fd, SOL_SOCKET, SO_SNDBUF, &size, &length);
	return MAX(size - SMALL_REQUEST, SMALL_REQUEST / 2);
}

int netlink_exchange(struct nlmsghdr *request, netlink_reply_fn *reply, void *context)
{
	int size = (int)request->nlmsg_len, error;

	*reason = '\0';
	error = mnl_socket_sendto(connection, request, size) < 0 ? -errno : receive(reply, context);
	free(request);
	if (error && !*reason)
		snprintf(reason, sizeof(reason), "%s",
			 machine_module_transition() ?: strerror(-error));
	return error;
}

const char *netlink_reason(void)
{
	return reason;
}
