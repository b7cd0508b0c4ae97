"""Builds the wheel for pip (PEP 517): the Python package, with the command and its libraries."""

from __future__ import annotations

import base64
import hashlib
import io
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
VERSION = re.findall(r"project\(tallygrind VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0]
NAME = f"tallygrind-{VERSION}"
METADATA = f"""Metadata-Version: 2.1
Name: tallygrind
Version: {VERSION}
Summary: Exact instruction counts, under the names of torch.utils.benchmark
License: MIT, but the programs in tallygrind/_prefix/libexec/tallygrind are under the GNU GPL
Requires-Python: >=3.9
Description-Content-Type: text/markdown

""".encode() + (ROOT / "README.md").read_bytes()


def cmake(*words: object) -> None:
    if not shutil.which("cmake") or subprocess.run(["cmake", *map(str, words)]).returncode != 0:
        sys.exit("tallygrind's command could not be built. It needs CMake, a C++20 compiler and "
                 "the libraries listed in docs/install.md. On Debian or Ubuntu, `tools/dev build` "
                 "in a checkout installs them.")


def install(scratch: Path) -> Path:
    build = Path(os.environ.get("TALLYGRIND_BUILD_DIR", ROOT / "build"))
    if not (build / "CMakeCache.txt").exists():
        build = scratch / "build"
        cmake("-S", ROOT, "-B", build, "-DTALLYGRIND_TESTS=OFF")
    cmake("--build", build, "-j", len(os.sched_getaffinity(0)), "--target", "tallygrind_cli",
          "tallygrind_main")
    prefix = scratch / "prefix"
    cmake("--install", build, "--prefix", prefix, "--strip")
    cmake(f"-DCPACK_TEMPORARY_DIRECTORY={prefix}", "-P", ROOT / "cmake/carried-libraries.cmake")
    return prefix


def payload(prefix: Path) -> dict[str, bytes]:
    package = (prefix / "share/tallygrind/python/tallygrind").iterdir()
    libraries = list(prefix.glob("lib/tallygrind/*"))
    # A wheel holds no links, so each library goes in under the name that the loader asks for.
    targets = {os.readlink(file) for file in libraries if file.is_symlink()}
    carried = [prefix / "bin/tallygrind", *sorted(prefix.glob("libexec/tallygrind/*")),
               *(file for file in libraries if file.name not in targets)]
    return {**{f"tallygrind/{file.name}": file.read_bytes() for file in sorted(package)},
            **{f"tallygrind/_prefix/{file.relative_to(prefix)}": file.read_bytes()
               for file in carried}}


def record_line(name: str, data: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
    return f"{name},sha256={digest},{len(data)}\n"


def build_wheel(wheel_directory: str, config_settings: object = None,
                metadata_directory: object = None) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        files = payload(install(Path(scratch)))
    tag = "py3-none-" + re.sub(r"[-.]", "_", sysconfig.get_platform())
    info = f"{NAME}.dist-info"
    files[f"{info}/METADATA"] = METADATA
    files[f"{info}/LICENSE"] = (ROOT / "LICENSE").read_bytes()
    files[f"{info}/WHEEL"] = (f"Wheel-Version: 1.0\nGenerator: tallygrind\nRoot-Is-Purelib: false\n"
                              f"Tag: {tag}\n").encode()
    files[f"{info}/entry_points.txt"] = (b"[console_scripts]\n"
                                         b"tallygrind = tallygrind.__main__:main\n")
    record = "".join(record_line(name, data) for name, data in files.items())
    files[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode()
    path = Path(wheel_directory, f"{NAME}-{tag}.whl")
    with zipfile.ZipFile(path, "w") as wheel:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            is_program = name.endswith(("/bin/tallygrind", "/libexec/tallygrind/tally"))
            entry.external_attr = (0o100755 if is_program else 0o100644) << 16
            wheel.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return path.name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    tracked = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, text=True)
    path = Path(sdist_directory, f"{NAME}.tar.gz")
    with tarfile.open(path, "w:gz") as archive:
        for name in filter(None, tracked.split("\0")):
            archive.add(ROOT / name, f"{NAME}/{name}")
        entry = tarfile.TarInfo(f"{NAME}/PKG-INFO")
        entry.size = len(METADATA)
        archive.addfile(entry, io.BytesIO(METADATA))
    return path.name


if __name__ == "__main__":
    print(Path(sys.argv[1], build_wheel(sys.argv[1])))
