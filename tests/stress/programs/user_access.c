/* SPDX-License-Identifier: MIT */
/* kernel.perf_user_access goes off, and on again, under a thread that reads its registers. */
#include "stress.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static void set_user_access(bool on)
{
	int fd = must(open("/proc/sys/kernel/perf_user_access", O_WRONLY));

	must((int)write(fd, on ? "1" : "0", 1));
	close(fd);
}

/* The thread throws the switch itself, so it is not scheduled out before it reads again. */
static void switch_between_reads(void)
{
	static const char *const phases[] = { "on", "off", "off_after_sleep", "on_again" };
	pmk_counters *counters;

	set_user_access(true);
	counters = open_events(BOTH_EVENTS, (struct pmk_options){ 0 });
	for (int phase = 0; phase < 4; phase++) {
		uint64_t before;

		if (phase == 2)
			usleep(1000);
		before = first_total(counters);
		PMK_REGION_BEGIN(phases[phase]);
		run_known_work(MILLION / 2);
		set_user_access(phase == 0 || phase == 3);
		run_known_work(MILLION / 2);
		PMK_REGION_END(phases[phase]);
		state(phases[phase], (int64_t)(first_total(counters) - before));
	}
	usleep(1000);
	state("reads_registers_again", pmk_reads_registers(counters));
	state_regions("regions");
}

static void pause_process(pid_t pid)
{
	kill(pid, SIGSTOP);
	waitpid(pid, NULL, WUNTRACED);
}

static volatile sig_atomic_t is_told_to_end;

static void note_end(int number)
{
	is_told_to_end = number;
}

static int read_until_told(int ready)
{
	struct pmk_options options = { .flags = setting("STRESS_NO_REGISTERS", 0) ? PMK_NO_REGISTERS
										  : 0 };
	long work = setting("STRESS_WORK", 0);
	struct reader reader;

	move_to(0, 1);
	reader = (struct reader){ .counters = open_events(BOTH_EVENTS, options) };
	signal(SIGTERM, note_end);
	close(ready);
	while (!is_told_to_end) {
		if (work)
			run_known_work(work);
		read_and_check(&reader);
	}
	return reader.backwards || reader.stalls || reader.inexact;
}

/* Returns the wait status of a reader on CPU 1, under which CPU 0 throws the switch. */
static int switch_under_reader(long trial)
{
	bool pauses = setting("STRESS_PAUSES", 0);
	int ready[2], status;
	pid_t reader;
	char nothing;

	set_user_access(true);
	must(pipe(ready));
	reader = must(fork());
	if (!reader)
		_exit(read_until_told(ready[1]));
	close(ready[1]);
	must((int)read(ready[0], &nothing, 1));
	close(ready[0]);
	for (int on = 0; on < 2; on++) {
		usleep(300 + trial * 7);
		if (pauses)
			pause_process(reader);
		set_user_access(on);
		kill(reader, SIGCONT);
	}
	usleep(300);
	kill(reader, SIGTERM);
	waitpid(reader, &status, 0);
	return status;
}

static void switch_from_other_cpu(void)
{
	long trials = setting("STRESS_ROUNDS", 40), survived = 0, illegal = 0;

	move_to(0, 0);
	for (long trial = 0; trial < trials; trial++) {
		int status = switch_under_reader(trial);

		survived += status == 0;
		illegal += WIFSIGNALED(status) && WTERMSIG(status) == SIGILL;
	}
	state("trials", trials);
	state("survived", survived);
	state("illegal", illegal);
}

const struct scenario user_access_scenarios[] = {
	{ "switch-between-reads", switch_between_reads },
	{ "switch-from-other-cpu", switch_from_other_cpu },
	{ NULL, NULL },
};
