"""Written by nvcc-shim, which puts this directory on PYTHONPATH. Any Python may run it, however old."""

import os
import sys

here = os.path.dirname(os.path.abspath(__file__))
hooks = __import__("nvcc_shim_hooks") if sys.hexversion >= 0x03080000 else None
sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != here]

# The one that this hides: the user's, the system's, or that by which pip isolates a build.
this = sys.modules.pop("sitecustomize")
try:
    __import__("sitecustomize")
except ImportError as error:
    if getattr(error, "name", "sitecustomize") != "sitecustomize":
        raise
finally:
    sys.modules.setdefault("sitecustomize", this)
    if hooks:
        hooks.install()
    if hooks and "DG_JIT_CACHE_DIR" in os.environ:
        __import__("nvcc_shim_hooks.kernel_cache").kernel_cache.hide_from_builds()
