"""What `python -c` runs in the measured interpreter: it loads our modules from the job's hooks."""

import sys

# Out of the way while our own imports run; `tallygrind_imports` puts it back.
if sys.path[:1] == [""]:
    del sys.path[0]

import ctypes  # noqa: E402
import types  # noqa: E402


def boot() -> None:
    hook = ctypes.PyDLL(None).tallygrind_hook
    hook.restype = ctypes.c_char_p
    for name in hook(b"modules").decode().split():
        module = sys.modules[name] = types.ModuleType(name)
        exec(compile(hook(name.encode()), f"<{name}>", "exec"), vars(module))
    module.main()


boot()
