"""A child that is forked while another thread computes."""

import os
import signal
import threading
from contextlib import contextmanager

import pytest
from flint import ctx

import growthcheck as gc
from growthcheck.asymptotics.constants import atoms
from growthcheck.formula.precision import cached_property, working_precision

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork"),
    pytest.mark.filterwarnings("ignore:.*multi-threaded"),
]


@contextmanager
def stalled(work):
    """Another thread stays inside `work`, at the point where that calls its argument."""
    inside, done = threading.Event(), threading.Event()
    thread = threading.Thread(target=work, args=(lambda: (inside.set(), done.wait()),))
    thread.start()
    try:
        assert inside.wait(30)
        yield
    finally:
        done.set()
        thread.join()


def holds_in_a_child(check):
    if pid := os.fork():
        return os.waitpid(pid, 0)[1] == 0
    status = 1
    try:
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(20)
        status = 0 if check() else 1
    finally:
        os._exit(status)


def test_the_precision_is_free_and_as_it_was():
    def work(stall):
        with working_precision(300), working_precision(400):
            stall()

    before, schedule = ctx.prec, gc.Schedule(M=1, K=1, delta=0.05)
    with stalled(work):
        # 200·log 40 = 737.8
        assert holds_in_a_child(lambda: schedule.sample_size(0.1).n0 == 738 and ctx.prec == before)
    assert ctx.prec == before


def test_the_table_of_atoms_is_free():
    def work(stall):
        class Stalling:
            def __repr__(self):
                return str(stall())

        atoms.constant("log", value=Stalling())

    with stalled(work):
        assert holds_in_a_child(lambda: gc.order("q n").to_dict()["leading"] == "q*n")


def test_a_cached_property_is_free():
    class Lazy:
        def __init__(self, compute):
            self.compute = compute

        @cached_property
        def value(self):
            return self.compute()

    with stalled(lambda stall: Lazy(stall).value):
        lazy = Lazy(object)
        assert holds_in_a_child(lambda: lazy.value is lazy.value)
