import signal

import pytest
from sandbox import Sandbox, toolkits

# A run in the background ignores these, and would hand that on to the programs whose signals are under test.
for ending in (signal.SIGINT, signal.SIGQUIT, signal.SIGHUP):
    if signal.getsignal(ending) == signal.SIG_IGN:
        signal.signal(ending, lambda *_: None)


def sandbox_with(root, suits):
    toolkit = next(filter(suits, toolkits()), None) or pytest.skip("needs another CUDA toolkit in $TEST_NVCC")
    return Sandbox(root, toolkit)


@pytest.fixture
def bare(tmp_path):
    """A sandbox with no toolkit on PATH."""
    return Sandbox(tmp_path)


@pytest.fixture
def box(tmp_path):
    """A sandbox with the first toolkit."""
    return sandbox_with(tmp_path, lambda toolkit: True)


@pytest.fixture
def cuda13(tmp_path):
    return sandbox_with(tmp_path, lambda toolkit: toolkit.version[0] == 13)


@pytest.fixture
def cuda12(tmp_path):
    return sandbox_with(tmp_path, lambda toolkit: toolkit.version[0] == 12)


@pytest.fixture(params=toolkits() or [None], ids=str)
def each(request, tmp_path):
    """A sandbox for each toolkit in turn."""
    return sandbox_with(tmp_path, lambda toolkit: toolkit == request.param)
