#!/bin/sh
# The guest's first process, under busybox's shell. It runs one command and reports to the host,
# through ports that linux.py adds in the same order. Its own messages go to the console.
# /lab/job, from initramfs.py, sets some variables, and busybox has some of bash's extensions.
# shellcheck shell=bash disable=SC2154

mount_file_systems() {
	mount -t devtmpfs dev /dev
	mount -t proc proc /proc
	mount -t sysfs sys /sys
	mount -t cgroup2 cgroup2 /sys/fs/cgroup
	mount -t debugfs debugfs /sys/kernel/debug
	mkdir /dev/pts /dev/shm
	mount -t devpts devpts /dev/pts
	chmod 1777 /tmp /dev/shm
	ln -s /proc/self/fd /dev/fd
	ln -s fd/0 /dev/stdin
	ln -s fd/1 /dev/stdout
	ln -s fd/2 /dev/stderr
}

give_up() {
	echo "init: $1"
	poweroff -f
}

find_ports() {
	for module in /lab/*.ko; do
		insmod "$module"
	done
	tries=0
	# The last port's node appears a moment before it can be opened.
	until set -- /dev/vport*p5 && true 2>/dev/null <"$1"; do
		[ $((tries += 1)) -lt 10000 ] || give_up "the machine has no virtio ports to the host"
		usleep 1000
	done
	port=${1%5}
	stdin=${port}1 stdout=${port}2 stderr=${port}3 results=${port}4 report=${port}5
}

# A port has no end of file, so a mark stands for it.
mark_end() {
	printf '\377%s' "$end_token"
}

# Tell the host "exit STATUS" or "error MESSAGE". It stops the machine when it has read all ports.
finish() {
	{ printf %s "$*" && mark_end; } >"$report"
	while sleep 1000; do :; done
}

set_sysctl() {
	problem=$(sysctl -w "$1" 2>&1) || finish error "cannot set $1: ${problem#sysctl: }"
}

# Copy between a port and a pipe, at the lowest priority so as not to pre-empt the command.
relay() {
	exec chrt --idle 0 cat
}

cannot_run() {
	printf 'pmukit-lab: %s\n' "$2" >&2
	exit "$1"
}

# The kernel's own word for a missing interpreter is that the script does not exist.
check_interpreter() {
	[ "$(head -c 2 "$1")" = '#!' ] || return 0
	interpreter=$(sed -n '1 { s/^#![ \t]*//; s/[ \t].*//; p; q }' "$1")
	case $interpreter in
	*"$(printf '\r')") cannot_run 126 "$1: its lines end in CRLF; a script needs LF" ;;
	esac
	[ -x "$interpreter" ] || cannot_run 126 "$1: the lab has no $interpreter; its shell is /bin/sh"
}

become_command() {
	exec <&5 >&3 2>&4 3>&- 4>&- 5<&-
	program=$(set_environment && which -- "$1") || program=$1
	[ -e "$program" ] || cannot_run 127 "$1: no such command in the lab; --add FILE brings one in"
	if [ ! -x "$program" ] || [ -d "$program" ]; then
		cannot_run 126 "$1: not an executable file"
	fi
	check_interpreter "$program"
	shift
	set -- "$program" "$@"
	[ "$user" = root ] ||
		set -- /usr/bin/setpriv --reuid "$user" --regid "$user" --clear-groups "$@"
	set_environment
	# In a session of its own, where `kill 0` does not reach the relays.
	exec setsid "$@"
}

# Whatever the command left running would keep its output open for ever.
end_all_but() {
	kill -STOP -1
	for process in /proc/[0-9]*; do
		case " 1 $* " in
		*" ${process#/proc/} "*) ;;
		*) kill -KILL "${process#/proc/}" 2>/dev/null ;;
		esac
	done
	kill -CONT "$@"
}

# A file is as the host sent it if it has the date of /init, and the name that it had at the start.
send_results() {
	find . -type l ! -newer /init -exec rm {} +
	find . -type f ! -newer /init -print0 | while IFS= read -r -d '' file; do
		[ ! "$file" -ef "/lab/work/$file" ] || printf '%s\0' "$file"
	done | xargs -0 rm -f
	tar -c . || finish error "cannot pack the results"
}

export PATH=/usr/bin
# shellcheck source=/dev/null
. /lab/job
/usr/bin/busybox --install -s /usr/bin 2>/dev/null
mount_file_systems
find_ports
set_sysctls
ip link set lo up
chown -Rh user:user /home/user /work
cp -al /work /lab/work
cd /work || exit

# The command gets pipes, because a port can be opened only once, and /dev/stdout would fail.
mkfifo -m 666 /lab/stdout /lab/stderr
relay </lab/stdout >"$stdout" &
relays=$!
relay </lab/stderr >"$stderr" &
relays="$relays $!"
# These two wait for their readers, and a child's exit would interrupt them: so stdin's comes after.
exec 3>/lab/stdout 4>/lab/stderr
exec 5< <(relay <"$stdin" 3>&- 4>&-)
chmod 666 /proc/self/fd/5
# Let the relays start and the kernel finish booting, so that the command has the machine alone.
usleep 100000

(become_command "$@")
status=$?

# The relays end when the pipes close, and each must have let go of its port before the mark.
# shellcheck disable=SC2086
end_all_but $relays
exec 3>&- 4>&-
# shellcheck disable=SC2086
wait $relays
mark_end >"$stdout"
mark_end >"$stderr"
{
	! $want_results || send_results
	mark_end
} >"$results"
finish exit $status
