"""Files of named arrays, which hold weights and samples."""

import io
import zipfile
import zlib
from pathlib import Path

import numpy as np

from sheepsearch_kernels.files import replace_file

from ..errors import MalformedError


def read_arrays(path: Path) -> dict[str, np.ndarray]:
    try:
        with np.lib.npyio.NpzFile(path.open("rb"), own_fid=True) as stored:
            return dict(stored)
    except OSError as error:
        raise MalformedError(f"{path}: the weights cannot be read: {error.strerror or error}") from None
    except (zipfile.BadZipFile, zlib.error, ValueError, EOFError, RuntimeError):
        raise MalformedError(f"{path}: this is not a file of weights, or it is damaged") from None


def array_in(stored: dict[str, np.ndarray], name: str, like: np.ndarray, path: Path) -> np.ndarray:
    """A stored array, which must have the type and the shape of another."""
    found = stored.get(name)
    if not isinstance(found, np.ndarray):
        raise MalformedError(f"{path}: the weights lack the array {name}")
    if (found.dtype, found.shape) != (like.dtype, like.shape):
        cause = f"{name} is {found.dtype} {found.shape}, and should be {like.dtype} {like.shape}"
        raise MalformedError(f"{path}: the weights are of another shape: {cause}")
    return found


def save_arrays(arrays: dict[str, np.ndarray], path: Path, compressed: bool = False) -> None:
    file = io.BytesIO()
    (np.savez_compressed if compressed else np.savez)(file, allow_pickle=False, **arrays)
    replace_file(path, file.getvalue())
