"""One run of QEMU, and the sockets that join it to the host."""
import contextlib
import selectors
import shlex
import signal
import socket
import subprocess
from collections.abc import Callable, Iterator
from typing import NoReturn

from . import host, monitor
from .errors import LabError, TimedOut, say
from .machine import Boot, Machine

Sink = Callable[[bytes], object]


class Emulator:
    def __init__(self, machine: Machine, boot: Boot, console: Sink) -> None:
        self._command = machine.qemu_command() + (
            monitor.qemu_arguments(machine.vpmu, boot) if machine.vpmu else boot.qemu_arguments())
        self._far_ends: list[socket.socket] = []
        self._sinks: dict[socket.socket, Sink] = {}
        self._ports = 0
        self._connect("console", console)
        self._command += ["-serial", "chardev:console"]

    def add_port(self, sink: Sink) -> socket.socket:
        """Add the next virtio port, counting from 1. The guest's writes to it go to `sink`."""
        if self._ports == 0:
            self._command += ["-device", "virtio-serial-device,max_ports=8"]
        self._ports += 1
        name = f"port{self._ports}"
        self._command += ["-device", f"virtserialport,chardev={name},nr={self._ports}"]
        return self._connect(name, sink)

    def run(self, timeout: float, verbose: bool, done: Callable[[], bool] = lambda: False) -> None:
        """Run until the machine powers off or `done()` holds. QEMU never outlives this call."""
        host.require(self._command[0])
        host.require("setpriv")
        if verbose:
            say(shlex.join(self._command))
        # With setpriv, the kernel ends QEMU even if this process is killed outright.
        with subprocess.Popen(["setpriv", "--pdeathsig", "KILL", *self._command],
                              stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                              stderr=subprocess.PIPE, start_new_session=True,
                              pass_fds=[end.fileno() for end in self._far_ends]) as qemu:
            try:
                for end in self._far_ends:
                    end.close()
                with _time_limit(timeout):
                    self._pump(done)
                    if not done():
                        _check_exit(qemu)
            finally:
                qemu.kill()

    def _connect(self, name: str, sink: Sink) -> socket.socket:
        near, far = socket.socketpair()
        self._far_ends.append(far)
        self._sinks[near] = sink
        self._command += ["-chardev", f"socket,id={name},fd={far.fileno()}"]
        return near

    def _pump(self, done: Callable[[], bool]) -> None:
        with selectors.DefaultSelector() as selector:
            for end in self._sinks:
                selector.register(end, selectors.EVENT_READ, end)
            while selector.get_map() and not done():
                # A signal that comes just before the wait is handled only after it.
                for key, _ in selector.select(timeout=0.5):
                    if data := _receive(key.data):
                        self._sinks[key.data](data)
                    else:
                        selector.unregister(key.data)


def _receive(end: socket.socket) -> bytes:
    try:
        return end.recv(1 << 18)
    except ConnectionResetError:
        # QEMU has gone, and left input unread.
        return b""


def _check_exit(qemu: "subprocess.Popen[bytes]") -> None:
    complaint = qemu.communicate()[1].decode(errors="replace").rstrip()
    if qemu.returncode:
        raise LabError(f"QEMU failed with status {qemu.returncode}:\n{complaint}")


@contextlib.contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """By a signal, which also ends a write to a reader that has stopped reading."""
    def expire(*_: object) -> NoReturn:
        raise TimedOut(f"stopped after {seconds:g} s; --timeout SECONDS allows longer")

    signal.signal(signal.SIGALRM, expire)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
