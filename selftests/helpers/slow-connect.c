// SPDX-License-Identifier: GPL-2.0
/* Connects to a listener on the loopback whose queue is full, so that the first SYN is dropped. */
#include <err.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#define QUICK_CONNECTS 10
#define BUSY_US 300000

static struct sockaddr_in address = { .sin_family = AF_INET };

static void connect_once(void)
{
	int client = socket(AF_INET, SOCK_STREAM, 0);

	if (client < 0 || connect(client, (struct sockaddr *)&address, sizeof(address)))
		err(1, "connect");
}

static void accept_once(int listener)
{
	if (accept(listener, NULL, NULL) < 0)
		err(1, "accept");
}

int main(void)
{
	int listener = socket(AF_INET, SOCK_STREAM, 0);
	socklen_t size = sizeof(address);

	address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
	if (listener < 0 || bind(listener, (struct sockaddr *)&address, size) ||
	    listen(listener, 0) || getsockname(listener, (struct sockaddr *)&address, &size))
		err(1, "listen");
	for (int i = 0; i < QUICK_CONNECTS; i++) {
		connect_once();
		accept_once(listener);
	}
	connect_once();
	poll(&(struct pollfd){ listener, POLLIN }, 1, -1);
	if (!fork()) {
		usleep(BUSY_US);
		accept_once(listener);
		return 0;
	}
	connect_once();
	return 0;
}
