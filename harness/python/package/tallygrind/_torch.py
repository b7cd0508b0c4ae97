"""What is done for PyTorch, which is imported only where the user's code names it."""

from __future__ import annotations

import contextlib
import importlib
import importlib.util
import pathlib
import re
import sys
import time
from typing import Iterator


def timer() -> float:
    """The clock, once the GPU has done the work that was launched on it."""
    cuda = sys.modules.get("torch.cuda")
    if cuda is not None and cuda.is_initialized():
        cuda.synchronize()
    return time.perf_counter()


@contextlib.contextmanager
def set_torch_threads(n: int) -> Iterator[None]:
    with contextlib.ExitStack() as undo:
        if (torch := sys.modules.get("torch")) is not None:
            undo.callback(torch.set_num_threads, torch.get_num_threads())
            torch.set_num_threads(n)
        yield


def is_named_in_python(code: str) -> bool:
    return bool(re.search(r"\btorch\b", code) and importlib.util.find_spec("torch"))


def is_named_in_cpp(code: str) -> bool:
    mention = r"\b(torch|at|c10)::|namespace +(torch|at|c10)\b|<(torch|ATen|c10)/"
    return bool(re.search(mention, code) and importlib.util.find_spec("torch"))


def build_flags() -> tuple[list[str], list[str]]:
    """For the compiler and the linker, to use the libtorch of this interpreter's PyTorch."""
    torch = importlib.import_module("torch")
    extension = importlib.import_module("torch.utils.cpp_extension")
    abi = int(torch.compiled_with_cxx11_abi())
    settings = pathlib.Path(torch.utils.cmake_prefix_path, "Torch", "TorchConfig.cmake")
    asked = re.search(r"CXX_STANDARD (\d+)", settings.read_text() if settings.is_file() else "")
    # In a conda environment these are links, to the folder that has all that they need.
    folders = [(pathlib.Path(folder) / "libc10.so").resolve().parent
               for folder in extension.library_paths()]
    return ([f"-std=c++{max(int(asked[1]) if asked else 0, 17)}", f"-D_GLIBCXX_USE_CXX11_ABI={abi}",
             *(f"-I{folder}" for folder in extension.include_paths())],
            [*(f"-L{folder}" for folder in folders), "-ltorch", "-ltorch_cpu", "-lc10"])


def lines_for_modes() -> list[str]:
    """Puts another interpreter's autograd into the mode that ours is in."""
    torch = sys.modules.get("torch")
    if torch is None or torch.is_grad_enabled():
        return []
    mode = "inference_mode" if torch.is_inference_mode_enabled() else "no_grad"
    return [f"(_tallygrind_mode := __import__('torch').{mode}()).__enter__()"]
