"""A fork waits for native code: a child inherits the locks that other threads hold, but not the threads."""

import logging  # noqa: F401 (its fork handler takes a lock that threads in the gate may need, so it must run after ours)
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class _Gate:
    """Any number of threads may be inside. A fork keeps new ones out, and waits for the others to leave."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._turnstile = threading.Lock()
        self._changed = threading.Condition()
        self._inside: list[int] = []

    @contextmanager
    def enter(self) -> Iterator[None]:
        thread = threading.get_ident()
        if thread in self._inside:
            yield
            return
        with self._turnstile, self._changed:
            self._inside.append(thread)
        try:
            yield
        finally:
            with self._changed:
                self._inside.remove(thread)
                self._changed.notify_all()

    def close(self) -> None:
        self._turnstile.acquire()
        with self._changed:
            self._changed.wait_for(lambda: set(self._inside) <= {threading.get_ident()})

    def open(self) -> None:
        self._turnstile.release()


_gate = _Gate()
delaying_forks = _gate.enter
"""Wrap whatever takes a lock or imports a module. What it wraps must not wait for another thread that enters it."""

if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_gate.close, after_in_parent=_gate.open, after_in_child=_gate.reset)
