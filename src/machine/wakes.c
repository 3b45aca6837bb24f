/* SPDX-License-Identifier: MIT */
/* Adds up offline CPUs' columns of /proc/softirqs, which has one for every possible CPU. */
#include "machine/wakes.h"

#include <fcntl.h>
#include <unistd.h>

/* The rows are like "TIMER: 120 0 7". The heading has no colon, and so no columns. */
struct scan {
	const struct pmk_machine *machine;
	int cpu; /* of the number that is being read, or comes next; -1 outside the columns */
	bool is_in_number;
	uint64_t number, sum;
};

static void end_number(struct scan *scan)
{
	if (!pmk_cpuset_has(&scan->machine->online, scan->cpu))
		scan->sum += scan->number;
	scan->cpu = pmk_cpuset_next(&scan->machine->possible, scan->cpu + 1);
	scan->number = 0;
}

static void take(struct scan *scan, char letter)
{
	bool is_digit = scan->cpu >= 0 && letter >= '0' && letter <= '9';

	if (is_digit)
		scan->number = 10 * scan->number + (letter - '0');
	else if (scan->is_in_number)
		end_number(scan);
	scan->is_in_number = is_digit;
	if (letter == ':')
		scan->cpu = pmk_cpuset_next(&scan->machine->possible, 0);
	else if (letter == '\n')
		scan->cpu = -1;
}

uint64_t pmk_offline_activity(const struct pmk_machine *machine)
{
	struct scan scan = { .machine = machine, .cpu = -1 };
	char buffer[1024];
	ssize_t length;
	int fd;

	if (pmk_cpuset_equal(&machine->online, &machine->possible))
		return 0;
	fd = open("/proc/softirqs", O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return 0;
	while ((length = read(fd, buffer, sizeof(buffer))) > 0)
		for (ssize_t i = 0; i < length; i++)
			take(&scan, buffer[i]);
	close(fd);
	return scan.sum;
}

bool pmk_has_woken_cpu(const struct pmk_machine *machine, uint64_t earlier)
{
	struct pmk_cpuset online;

	if (pmk_cpuset_equal(&machine->online, &machine->possible))
		return false;
	pmk_machine_cpu_list(machine, "online", &online);
	online = pmk_cpuset_minus(&online, &machine->online);
	return !pmk_cpuset_is_empty(&online) || pmk_offline_activity(machine) > earlier;
}
