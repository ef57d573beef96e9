"""DeepGEMM's setup script installs the directory of its cache as the default, which must not be that of a policy."""

import os

from . import builds_package, own_arguments

VARIABLE = "DG_JIT_CACHE_DIR"


def hide_from_builds() -> None:
    users, ours, _ = os.environ[VARIABLE].partition("/nvcc-shim-policy-")
    if not ours or not builds_package(own_arguments()):
        return
    if users == os.path.expanduser("~/.deep_gemm"):
        del os.environ[VARIABLE]
    else:
        os.environ[VARIABLE] = users
