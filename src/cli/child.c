/* SPDX-License-Identifier: MIT */
/* Running the user's command, and waiting for it or for the user. */
#include "cli/child.h"

#include "base/error.h"
#include "base/util.h"

#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* The default of fs.nr_open, above which not even root can go. */
enum {
	MOST_DESCRIPTORS = 1 << 20
};

static sigset_t taken, original_mask;
static struct sigaction original_pipe, original_child;
static struct rlimit original_limit;
static bool was_interrupted;

static void raise_descriptor_limit(void)
{
	rlim_t hard;

	if (getrlimit(RLIMIT_NOFILE, &original_limit) != 0)
		return;
	hard = original_limit.rlim_max;
	if (hard >= MOST_DESCRIPTORS ||
	    setrlimit(RLIMIT_NOFILE, &(struct rlimit){ MOST_DESCRIPTORS, MOST_DESCRIPTORS }) != 0)
		setrlimit(RLIMIT_NOFILE, &(struct rlimit){ hard, hard });
}

void cli_take_over_process(void)
{
	static const int passed_on[] = { SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2 };
	struct sigaction action;

	raise_descriptor_limit();
	sigemptyset(&taken);
	sigaddset(&taken, SIGCHLD);
	/* A script's background jobs ignore SIGINT, yet `kill -INT` is how perf users stop them. */
	sigaddset(&taken, SIGINT);
	for (size_t i = 0; i < PMK_ARRAY_SIZE(passed_on); i++)
		if (sigaction(passed_on[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
			sigaddset(&taken, passed_on[i]);
	sigprocmask(SIG_BLOCK, &taken, &original_mask);
	sigaction(SIGINT, &(struct sigaction){ .sa_handler = SIG_DFL }, NULL);
	sigaction(SIGCHLD, &(struct sigaction){ .sa_handler = SIG_DFL }, &original_child);
	sigaction(SIGPIPE, &(struct sigaction){ .sa_handler = SIG_IGN }, &original_pipe);
}

static _Noreturn void become(char *const *command, int gate, bool is_quiet)
{
	int nowhere = is_quiet ? open("/dev/null", O_RDWR | O_CLOEXEC) : -1;
	int error;
	char go;

	for (int fd = 0; nowhere >= 0 && fd <= STDERR_FILENO; fd++)
		dup2(nowhere, fd);
	sigaction(SIGCHLD, &original_child, NULL);
	sigaction(SIGPIPE, &original_pipe, NULL);
	if (read(gate, &go, 1) != 1)
		_exit(125);
	setrlimit(RLIMIT_NOFILE, &original_limit);
	sigprocmask(SIG_SETMASK, &original_mask, NULL);
	execvp(command[0], command);
	error = errno;
	send(gate, &error, sizeof(error), MSG_NOSIGNAL);
	_exit(error == ENOENT ? 127 : 126);
}

/* As a child started. A pipe that closes with nothing in it, as under ssh, was never used up. */
static bool had_input;

/* POLLHUP alone is a pipe that is empty and closed. */
static int input_state(void)
{
	struct pollfd input = { .fd = STDIN_FILENO, .events = POLLIN };

	return poll(&input, 1, 0) == 1 ? input.revents : 0;
}

/* Runs that are given different input do different work, and their counts do not go together. */
static int repeat_input(const char *name)
{
	static bool has_run;
	static off_t start;

	if (!has_run) {
		has_run = true;
		start = lseek(STDIN_FILENO, 0, SEEK_CUR);
	} else if (start >= 0) {
		lseek(STDIN_FILENO, start, SEEK_SET);
	} else if (had_input && input_state() == POLLHUP) {
		return pmk_fail(ESPIPE,
				"cannot run '%s' again: it has used up its input, which is a pipe; "
				"give it a file, as in <FILE or </dev/null",
				name);
	}
	return 0;
}

int cli_child_fork(struct cli_child *child, char *const *command, bool is_quiet)
{
	int error = is_quiet ? 0 : repeat_input(command[0]);
	int ends[2];

	*child = (struct cli_child){ .name = command[0] };
	if (error)
		return error;
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
		return pmk_fail(errno, "cannot start '%s': %s", child->name, strerror(errno));
	child->pid = fork();
	if (child->pid == 0) {
		close(ends[0]);
		become(command, ends[1], is_quiet);
	}
	child->gate = ends[0];
	if (child->pid < 0) {
		error = pmk_fail(errno, "cannot start '%s': %s", child->name, strerror(errno));
		child->pid = 0;
		close(ends[0]);
		close(ends[1]);
		return error;
	}
	close(ends[1]);
	return 0;
}

static uint64_t nanoseconds(struct timeval time)
{
	return (uint64_t)time.tv_sec * PMK_NS_PER_S + (uint64_t)time.tv_usec * 1000;
}

static bool reap(struct cli_child *child, int flags)
{
	struct rusage usage;

	if (wait4(child->pid, &child->wait_status, flags, &usage) != child->pid)
		return false;
	child->pid = 0;
	child->user_ns = nanoseconds(usage.ru_utime);
	child->system_ns = nanoseconds(usage.ru_stime);
	return true;
}

int cli_child_release(struct cli_child *child)
{
	int error = 0;

	had_input |= input_state() & POLLIN;
	send(child->gate, "", 1, MSG_NOSIGNAL);
	if (read(child->gate, &error, sizeof(error)) != sizeof(error))
		error = 0;
	close(child->gate);
	child->gate = -1;
	if (!error)
		return 0;
	reap(child, 0);
	return pmk_fail(error, "cannot run '%s': %s", child->name, strerror(error));
}

void cli_child_abandon(struct cli_child *child)
{
	if (!child->pid || child->gate < 0)
		return;
	close(child->gate);
	reap(child, 0);
	child->wait_status = 0;
}

enum cli_wake cli_wait(struct cli_child *child, uint64_t deadline_ns)
{
	for (;;) {
		struct timespec left = pmk_timespec(pmk_excess(deadline_ns, pmk_now_ns()));
		siginfo_t info;
		int number =
			sigtimedwait(&taken, &info, deadline_ns == CLI_NO_DEADLINE ? NULL : &left);

		if (number < 0 && errno == EAGAIN)
			return CLI_WAKE_DEADLINE;
		if (number == SIGCHLD && child->pid && reap(child, WNOHANG))
			return CLI_WAKE_ENDED;
		if (number < 0 || number == SIGCHLD)
			continue;
		was_interrupted |= number != SIGUSR1 && number != SIGUSR2;
		if (!child->pid)
			return CLI_WAKE_SIGNAL;
		/* What the terminal sends has gone to the child already. */
		if (info.si_code != SI_KERNEL)
			kill(child->pid, number);
	}
}

int cli_open_wakeups(void)
{
	int fd = signalfd(-1, &taken, SFD_CLOEXEC);

	return fd < 0 ? pmk_fail(errno, "cannot watch for signals: %s", strerror(errno)) : fd;
}

bool cli_was_interrupted(void)
{
	return was_interrupted;
}

int cli_pass_on(int wait_status)
{
	sigset_t fatal;

	if (!WIFSIGNALED(wait_status))
		return WEXITSTATUS(wait_status);
	fflush(NULL);
	/* Our core would only overwrite the child's. */
	setrlimit(RLIMIT_CORE, &(struct rlimit){ 0, 0 });
	sigaction(WTERMSIG(wait_status), &(struct sigaction){ .sa_handler = SIG_DFL }, NULL);
	sigemptyset(&fatal);
	sigaddset(&fatal, WTERMSIG(wait_status));
	sigprocmask(SIG_UNBLOCK, &fatal, NULL);
	raise(WTERMSIG(wait_status));
	return 128 + WTERMSIG(wait_status);
}
