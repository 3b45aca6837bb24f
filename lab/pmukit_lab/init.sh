#!/bin/sh
# The guest's first process, under busybox's shell. It runs one command and reports to the host,
# through the ports that linux.py lists in this order. Its own messages go to the console.
# shellcheck disable=SC2154,SC3001,SC3038 # /lab/job sets the variables; busybox has the extensions.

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
	until set -- /dev/vport*p5 && [ -e "$1" ]; do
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

# Copy a pipe to a port, at the lowest priority so as not to pre-empt the command.
relay() {
	exec chrt --idle 0 cat <"$1" >"$2"
}

become_command() {
	exec >/lab/stdout 2>/lab/stderr < <(exec cat "$stdin" 2>/dev/null)
	chmod 666 /proc/self/fd/0
	set_environment
	program=$(which -- "$1") || program=$1
	if [ ! -e "$program" ]; then
		echo "pmukit-lab: $1: no such command in the lab; --add FILE brings one in" >&2
		exit 127
	elif [ ! -x "$program" ] || [ -d "$program" ]; then
		echo "pmukit-lab: $1: not an executable file" >&2
		exit 126
	fi
	shift
	[ "$user" = root ] || exec /usr/bin/setpriv --reuid "$user" --regid "$user" --clear-groups \
		"$program" "$@"
	exec "$program" "$@"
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

# Files that came from the host have the date of /init, until they are written to.
send_results() {
	# shellcheck disable=SC2016
	xargs -0 -r sh -c 'find "$@" -maxdepth 0 ! -newer /init -delete' sh </lab/added 2>/dev/null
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
cd /work || exit
find . ! -type d -print0 >/lab/added

mkfifo -m 666 /lab/stdout /lab/stderr
relay /lab/stdout "$stdout" &
relays=$!
relay /lab/stderr "$stderr" &
relays="$relays $!"
exec 3>/lab/stdout 4>/lab/stderr
# Let the relays start and the kernel finish booting, so that the command has the machine alone.
usleep 100000

(become_command "$@") 3>&- 4>&-
status=$?

exec 3>&- 4>&-
# shellcheck disable=SC2086
end_all_but $relays && wait $relays
mark_end >"$stdout"
mark_end >"$stderr"
{
	! $want_results || send_results
	mark_end
} >"$results"
finish exit $status
