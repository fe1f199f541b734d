"""A warm interpreter: it forks spare processes, and each becomes one run of one program.

The `run` command of the Python row executes this file when it is given no program. The
interpreter is never told of a job. Only a spare is, so no case inherits a trace of another.
`interpreter.rs` describes the messages.
"""

import builtins
import sys

# A program may replace built-in functions, and some of this code runs after it.
globals()["__builtins__"] = dict(vars(builtins))
MODULES_AT_START = frozenset(sys.modules)
FINDERS_AT_START = dict(sys.path_importer_cache)

import _ctypes
import _socket
import _thread
import _weakref
import atexit
import gc
import os

CONTROL = 3
LONGEST_MESSAGE = 1 << 14
MOST_DESCRIPTORS = 8
DEPTH_NEEDED = 50

# These numbers are the same on x86-64 and AArch64.
SYS_LANDLOCK_RESTRICT_SELF = 446
PR_SET_PDEATHSIG = 1
SIGKILL = 9

C_LIBRARY = _ctypes.dlopen(None)  # type: ignore[arg-type]
SYSCALL = _ctypes.dlsym(C_LIBRARY, "syscall")
PRCTL = _ctypes.dlsym(C_LIBRARY, "prctl")

STREAMS = (sys.stdout, sys.stderr)
BUILT_IN_FUNCTION: type = type(len)
PROXIES = (_weakref.ProxyType, _weakref.CallableProxyType)

# These modules do nothing at shutdown, and cannot start a thread or reach the C library's buffers.
PASSIVE_MODULES = MODULES_AT_START | {
    *("_bisect", "_collections", "_functools", "_heapq", "_operator", "__future__"),
    *("array", "bisect", "cmath", "collections", "collections.abc", "functools", "heapq"),
    *("itertools", "keyword", "math", "operator", "reprlib", "types"),
}


class QuickExit:
    """Ends the process right after the program, if nothing could tell that from a full shutdown.

    A shutdown visits every object, so in a forked process it copies nearly every page. That takes
    several times as long as a small program does.
    """

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, error: "BaseException | None", _trace: object) -> None:
        try:
            # A flush that ran out of recursion depth would lose what it held.
            if sys.getrecursionlimit() < DEPTH_NEEDED:
                return
            status = plain_status(error)
            if status is not None and not has_work_at_shutdown(self) and flush():
                os._exit(status)
        except Exception:  # noqa: BLE001
            # The program has closed or removed something, which the full shutdown copes with.
            return


def serve() -> QuickExit:
    """Returns only in a spare that has its job, which is to run within the result."""
    # Before 3.10, a process crashes at shutdown if its `atexit` module has been freed.
    if sys.implementation.name != "cpython" or sys.hexversion < 0x030A0000:
        os._exit(1)
    for name in sys.modules.keys() - MODULES_AT_START:
        del sys.modules[name]
    sys.path_importer_cache.clear()
    sys.path_importer_cache.update(FINDERS_AT_START)
    # The first call of `compile` builds the types of the `ast` module, which is slow.
    compile("pass", "", "exec")
    # Stdin is still that of the job at which this interpreter was started.
    os.dup2(1, 0)
    gc.collect()
    quick_exit = QuickExit()
    take_job(fork_spares())
    return quick_exit


def receive(channel: _socket.socket) -> "tuple[bytes, list[int]]":
    """Returns a message and its descriptors. The process ends if the keeper has gone."""
    message, extras, _, _ = channel.recvmsg(
        LONGEST_MESSAGE, _socket.CMSG_SPACE(4 * MOST_DESCRIPTORS)
    )
    if not message:
        os._exit(0)
    return message, memoryview(extras[0][2]).cast("i").tolist()


def open_channel(descriptor: int) -> _socket.socket:
    return _socket.socket(_socket.AF_UNIX, _socket.SOCK_SEQPACKET, 0, descriptor)


def fork_spares() -> int:
    """Forks a spare for each socket that the keeper sends. Returns in a spare, with its socket."""
    control = open_channel(CONTROL)
    while True:
        control.send(b"ready")
        _, sockets = receive(control)
        # When this middle process has ended, its children belong to the keeper.
        middle = os.fork()
        if middle == 0:
            break
        for socket in sockets:
            os.close(socket)
        os.waitpid(middle, 0)

    spares = []
    while sockets:
        own = sockets.pop(0)
        spare = os.fork()
        if spare == 0:
            control.close()
            for socket in sockets:
                os.close(socket)
            return own
        os.close(own)
        spares.append(b"%d" % spare)
    control.send(b" ".join(spares))
    os._exit(0)


def take_job(socket: int) -> None:
    """Waits for a job, and takes on its descriptors, folder, arguments and Landlock rules."""
    channel = open_channel(socket)
    try:
        message, descriptors = receive(channel)
        stdin, stdout, stderr, rules = descriptors
        folder, *arguments = message.decode(errors="surrogateescape").split("\0")
        os.chdir(folder)
        os.dup2(stdin, 0)
        os.dup2(stdout, 1)
        os.dup2(stderr, 2)
        call(PRCTL, PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0)
        call(SYSCALL, SYS_LANDLOCK_RESTRICT_SELF, rules, 0)
        for descriptor in descriptors:
            os.close(descriptor)
        sys.argv += arguments
        sys.orig_argv += arguments
        channel.send(b"ready")
        channel.close()
    except BaseException:  # noqa: BLE001
        # The job's stderr must stay empty, since the keeper will start the job afresh.
        os._exit(1)


def call(function: int, *arguments: int) -> None:
    if _ctypes.call_function(function, arguments) != 0:
        raise OSError


def plain_status(error: "BaseException | None") -> "int | None":
    """Returns the exit status of an ending about which the interpreter would print nothing."""
    if error is None:
        return 0
    if type(error) is not SystemExit:
        return None
    if error.code is None:
        return 0
    return error.code if type(error.code) is int and 0 <= error.code <= 255 else None


def has_work_at_shutdown(elder: object) -> bool:
    """Whether a shutdown could run code. `elder` is older than all that the program made."""
    if (
        _thread._count()
        or atexit._ncallbacks()
        or sys.stdout is not STREAMS[0]
        or sys.stderr is not STREAMS[1]
        or not PASSIVE_MODULES.issuperset(sys.modules)
        # A stream's only attribute of its own is `mode`, unless a method was replaced.
        or len(vars(sys.stdout)) + len(vars(sys.stderr)) != 2
    ):
        return True
    # The young generations hold all that the program made, unless some of it has grown old.
    made = gc.get_objects(0) + gc.get_objects(1)
    if id(elder) not in map(id, made):
        return True
    # Classes are keyed by `id`, since hashing one could run the program's code.
    kinds = list(map(type, made))
    for kind in dict(zip(map(id, kinds), kinds)).values():
        if has_finalizer(kind) or issubclass(kind, PROXIES):
            return True
        # The collector does not track every instance, so each new class is looked at too.
        if issubclass(kind, type) and any(has_finalizer(one) for one in made if type(one) is kind):
            return True
        if issubclass(kind, _weakref.ref) and any(
            has_callback(one) for one in made if type(one) is kind
        ):
            return True
    return False


def has_finalizer(kind: type) -> bool:
    """Files and generators have one, like any class with `__del__`."""
    return any("__del__" in vars(base) for base in kind.__mro__)


def has_callback(reference: "_weakref.ref[object]") -> bool:
    """The callbacks with which abstract classes tidy their own caches do not count."""
    callback = reference.__callback__
    if type(callback) is BUILT_IN_FUNCTION:
        return callback.__name__ != "_destroy"
    return callback is not None


def flush() -> bool:
    """Flushes stdout and stderr, and returns whether that went well."""
    for stream in STREAMS:
        try:
            stream.flush()
        except OSError:
            # The failure may have emptied the buffer. The shutdown must fail too, and report it.
            stream.write(" ")
            return False
    return True
