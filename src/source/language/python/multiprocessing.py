"""Lies beside a program, and stands in for the package of this name, which it loads and adapts.

The package keeps its semaphores and shared memory in `/dev/shm`, where any two submissions could
meet, and since Python 3.14 it starts processes through a socket. Confinement allows neither. Here
they are files in the program's own folder, and processes are forked as they were before.
"""

import os
import sys
from importlib import import_module, machinery, util
from typing import Any

HERE = os.path.dirname(__file__)
FOLDER = os.environ.get("TMPDIR", ".")
SEMAPHORE_BYTES = 64


def path_of(name: str) -> str:
    return os.path.join(FOLDER, "." + name.replace("/", "_"))


def unlink(name: str) -> None:
    os.unlink(path_of(name))


def open_shared(name: str, flags: int, mode: int = 0o600) -> int:
    return os.open(path_of(name), flags, mode)


def map_semaphore(name: str, value: "int | None") -> int:
    """Returns the address of a semaphore. With a value, the semaphore is a new one."""
    import ctypes
    import mmap

    library = ctypes.CDLL(None)
    library.mmap.restype = ctypes.c_void_p
    size = ctypes.c_size_t(SEMAPHORE_BYTES)
    access = mmap.PROT_READ | mmap.PROT_WRITE
    file = open_shared(name, os.O_RDWR if value is None else os.O_RDWR | os.O_CREAT | os.O_EXCL)
    try:
        os.ftruncate(file, SEMAPHORE_BYTES)
        # Python's own `mmap` would keep a descriptor open for each semaphore.
        address: int = library.mmap(None, size, access, mmap.MAP_SHARED, file, ctypes.c_long(0))
    finally:
        os.close(file)
    if value is not None:
        library.sem_init(ctypes.c_void_p(address), 1, value)
    return address


def adapt_semaphores(module: Any) -> None:
    real: Any = module.SemLock

    class SemLock(real):  # type: ignore[misc]
        name: "str | None" = None

        def __new__(cls, kind: int, value: int, most: int, name: str, unlinks: bool) -> Any:
            lock = super()._rebuild(map_semaphore(name, value), kind, most, None)
            if unlinks:
                unlink(name)
            else:
                lock.name = name
            return lock

        @classmethod
        def _rebuild(cls, _address: int, kind: int, most: int, name: str) -> Any:
            lock = super()._rebuild(map_semaphore(name, None), kind, most, None)
            lock.name = name
            return lock

    module.SemLock = SemLock
    module.sem_unlink = unlink


def load() -> None:
    spec: Any = machinery.PathFinder.find_spec(__name__, [p for p in sys.path if p != HERE])
    package: Any = util.module_from_spec(spec)
    # The import that is under way yields whatever stands here.
    sys.modules[__name__] = package
    spec.loader.exec_module(package)
    # A spawned process must find this file too.
    os.environ["PYTHONPATH"] = HERE

    # No other system is confined, and macOS has no such semaphores.
    if sys.platform != "linux":
        return
    adapt_semaphores(import_module("_multiprocessing"))
    if util.find_spec("_posixshmem"):
        vars(import_module("_posixshmem")).update(shm_open=open_shared, shm_unlink=unlink)
    import_module("multiprocessing.heap").Arena._dir_candidates = []

    contexts = package.context._concrete_contexts
    contexts["forkserver"] = contexts["spawn"]
    package.context._default_context._default_context = contexts["fork"]


load()
