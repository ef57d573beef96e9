import signal

import pytest
from sandbox import Sandbox, Toolkit, need_path, need_toolkit, toolkits

# A run in the background ignores these, and would hand that on to the programs whose signals are under test.
for ending in (signal.SIGINT, signal.SIGQUIT, signal.SIGHUP):
    if signal.getsignal(ending) == signal.SIG_IGN:
        signal.signal(ending, lambda *_: None)

# Where `each` includes CUDA 11.8, as a slow case. Many other tests ask for targets or options that it lacks.
CUDA11_FILES = {
    f"test_{name}.py" for name in ("audit", "cluster", "scheduler", "option_table", "same_as_nvcc", "targets")
}
NOT_FOR_CUDA11 = {"test_random_calls_take_the_same_steps", "test_ptxas_accepts_it_too"}


def pytest_generate_tests(metafunc):
    if "each" not in metafunc.fixturenames:
        return
    cases = [pytest.param(toolkit, id=str(toolkit)) for toolkit in toolkits()] or [None]
    if metafunc.definition.path.name in CUDA11_FILES and metafunc.function.__name__ not in NOT_FOR_CUDA11:
        cases.append(pytest.param("cuda11", marks=pytest.mark.slow))
    metafunc.parametrize("each", cases, indirect=True)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Of a sampled test, every case but the first is slow."""
    sampled = set()
    for item in items:
        if item.get_closest_marker("sampled") and not item.get_closest_marker("slow"):
            if item.function in sampled:
                item.add_marker(pytest.mark.slow)
            sampled.add(item.function)


def sandbox_with(root, suits):
    need_toolkit()
    toolkit = next(filter(suits, toolkits()), None) or pytest.skip("needs another CUDA toolkit in $TEST_NVCC")
    return Sandbox(root, toolkit)


@pytest.fixture
def bare(tmp_path):
    """A sandbox with no toolkit on PATH."""
    return Sandbox(tmp_path)


@pytest.fixture
def box(tmp_path):
    """A sandbox with the first toolkit."""
    return Sandbox(tmp_path, need_toolkit())


@pytest.fixture
def cuda13(tmp_path):
    return Sandbox(tmp_path, need_toolkit(13))


@pytest.fixture
def cuda12(tmp_path):
    return Sandbox(tmp_path, need_toolkit(12))


@pytest.fixture
def cuda11(tmp_path):
    """Only `./dev test --all` installs it. GCC 11, which it needs, is the g++ beside its nvcc."""
    return Sandbox(tmp_path, Toolkit.at(need_path("TEST_NVCC11")))


@pytest.fixture
def each(request, tmp_path):
    """A sandbox for each toolkit in turn."""
    if request.param == "cuda11":
        return request.getfixturevalue("cuda11")
    return Sandbox(tmp_path, request.param or need_toolkit())


@pytest.fixture
def gpu(each):
    return each.with_gpu()
