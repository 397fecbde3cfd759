"""Keep machine code on disk under its fingerprint. Any trouble with the disk costs time only."""

import contextlib
import hashlib
from collections.abc import Callable
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
import numpy as np

from banditlib.compiling import objects

SIGNATURE = "void(int64, int64, int64)"
as_runs: Any = None  # each copy of ``_advance`` has its own


def _machinery() -> str:
    files = sorted(Path(__file__).parent.glob("*.py"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


MACHINERY = _machinery()  # as it was loaded


def fingerprint(*facts: Any) -> str:
    """A name for the machine code that these facts describe."""
    return hashlib.sha256(repr((MACHINERY, np.__version__, facts)).encode()).hexdigest()[:24]


def _advance(address: int, done: int, upto: int) -> None:
    runs = as_runs(address)
    runs.advance(done, upto)
    objects.close(runs)


def machine_code(name: str, runs_type: objects.Instance, on_disk: bool) -> Callable:
    """``Runs.advance`` for a block of this type, as ``advance(address, done, upto)``."""
    entry = FunctionType(_advance.__code__, globals() | {"as_runs": objects.opener(runs_type)})
    entry.__qualname__ = name
    if not (on_disk and _machinery() == MACHINERY):
        return numba.njit(SIGNATURE, nogil=True)(entry)
    try:
        advance = numba.njit(entry, nogil=True, cache=True)
    except RuntimeError:  # there is no folder to write to
        return machine_code(name, runs_type, on_disk=False)
    folder = Path(advance.stats.cache_path)
    seal = folder / f"{name}.sha256"
    try:
        if not (seal.exists() and seal.read_bytes() == _checksum(folder, name)):
            for file in folder.glob(f"*{name}*.nb?"):  # loading damaged code could crash Python
                file.unlink()
        advance.compile(SIGNATURE)
    except OSError:
        return advance if advance.signatures else machine_code(name, runs_type, on_disk=False)
    if not advance.stats.cache_hits:
        with contextlib.suppress(OSError):
            seal.write_bytes(_checksum(folder, name))
    return advance


def _checksum(folder: Path, name: str) -> bytes:
    files = sorted(folder.glob(f"*{name}*.nb?"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).digest()
