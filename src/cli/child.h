/* SPDX-License-Identifier: MIT */
/* Running the user's command, and waiting for it or for the user. */
#ifndef PMUKIT_CLI_CHILD_H
#define PMUKIT_CLI_CHILD_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/*
 * Call once, first. From now on signals wait to be taken by cli_wait(), a closed pipe is an error
 * of the write, and we may open as many descriptors as can be had. Children get none of this.
 */
void cli_take_over_process(void);

struct cli_child {
	pid_t pid; /* 0 if there is none, or it has ended */
	int gate;  /* it waits on this before its exec, and reports a failed one through it */
	const char *name;
	int wait_status;
	uint64_t user_ns, system_ns;
};

/*
 * Forks a child that waits, so that events can be opened on it. Quiet sends its output nowhere.
 * Every child gets the input that the first did; it is an error if that was a pipe, now used up.
 */
int cli_child_fork(struct cli_child *child, char *const *command, bool is_quiet);

/* Lets it exec, and returns when it has. On failure `wait_status` is a shell's 126 or 127. */
int cli_child_release(struct cli_child *child);

/* Ends a child that was never released. Does nothing if there is none. */
void cli_child_abandon(struct cli_child *child);

enum cli_wake {
	CLI_WAKE_DEADLINE,
	CLI_WAKE_ENDED,	 /* the child has */
	CLI_WAKE_SIGNAL, /* with no child: the user wants us to stop */
};

#define CLI_NO_DEADLINE UINT64_MAX

/* Waits until pmk_now_ns() reaches the deadline. Signals that are sent to us go on to the child. */
enum cli_wake cli_wait(struct cli_child *child, uint64_t deadline_ns);

/* A descriptor that is readable when cli_wait() has a signal to take, or a negative errno. */
int cli_open_wakeups(void);

/* Whether a signal has asked for an end, such as Ctrl-C; no further run should start. */
bool cli_was_interrupted(void);

/* Returns the child's exit status, or dies of the signal that it died of. */
int cli_pass_on(int wait_status);

#endif
