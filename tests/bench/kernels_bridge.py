"""Calls the corpus on PyTorch's tensors, through the library built from kernels/bench."""

import ctypes
import struct
from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

import torch

TYPES = (torch.float32, torch.float16, torch.bfloat16)

Field: TypeAlias = torch.Tensor | None | bool | int | float


def pack(fields: Sequence[Field]) -> bytes:
    """Lays fields out as a C struct of pointers, bools, 64-bit integers and doubles."""
    values = [f.data_ptr() if isinstance(f, torch.Tensor) else 0 if f is None else f for f in fields]
    codes = {bool: "?", int: "q", float: "d"}
    return struct.pack("@" + "".join(codes[type(value)] for value in values) + "0q", *values)


class TensorList:
    """A fused::List whose items are a size, then one pointer from each of the columns."""

    def __init__(self, *columns: Sequence[torch.Tensor]) -> None:
        items = b"".join(pack([row[0].numel(), *row]) for row in zip(*columns, strict=True))
        self._owned = (columns, buffer := ctypes.create_string_buffer(items))
        self.fields = (ctypes.addressof(buffer), len(columns[0]))


class Corpus:
    def __init__(self, library: Path) -> None:
        self._library = ctypes.CDLL(str(library.resolve()))
        self._library.fused_call.restype = ctypes.c_char_p

    def call(self, name: str, dtype: torch.dtype, *fields: Field) -> None:
        """Runs an operation. The fields are those of its argument struct, in order."""
        args = pack(fields)
        stream = ctypes.c_void_p(torch.cuda.current_stream().cuda_stream)
        size = ctypes.c_size_t(len(args))
        if error := self._library.fused_call(name.encode(), TYPES.index(dtype), args, size, stream):
            raise RuntimeError(f"{name}: {error.decode()}")

    def workspace(self, kind: str, *extents: int) -> tuple[torch.Tensor, int]:
        query = getattr(self._library, f"fused_{kind}_workspace")
        query.restype = ctypes.c_size_t
        size = query(*map(ctypes.c_int64, extents))
        return torch.empty(size, dtype=torch.uint8, device="cuda"), size

    def cublas_handle(self) -> int | None:
        """None if the corpus was built without cuBLAS."""
        if not hasattr(self._library, "fused_cublas_handle"):
            return None
        self._library.fused_cublas_handle.restype = ctypes.c_void_p
        return self._library.fused_cublas_handle() or 0
