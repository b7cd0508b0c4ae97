#include "harness/workloads/embedded.hpp"

#include "stats/io/embed.hpp"

TALLYGRIND_EMBED(keep_header, SOURCE_FOLDER "/include/tallygrind/keep.hpp")
TALLYGRIND_EMBED(loop_header, SOURCE_FOLDER "/../collector/include/tallygrind/loop.h")
TALLYGRIND_EMBED(gpu_hooks_header, SOURCE_FOLDER "/../collector/include/tallygrind/gpu_hooks.h")
TALLYGRIND_EMBED(gpu_timer_header, SOURCE_FOLDER "/include/tallygrind/gpu_timer.cuh")
TALLYGRIND_EMBED(snippet_runtime, BUILT_FOLDER "/libtallygrind_snippet_runtime.a")
TALLYGRIND_EMBED(loader_program, BUILT_FOLDER "/tallygrind_loader")
TALLYGRIND_EMBED(preload_library, BUILT_FOLDER "/libtallygrind_preload.so")
TALLYGRIND_EMBED(frame_hook_library, BUILT_FOLDER "/libtallygrind_frame_hook.so")
TALLYGRIND_EMBED(python_boot, SOURCE_FOLDER "/python/child/boot.py")
TALLYGRIND_EMBED(python_runtime, SOURCE_FOLDER "/python/child/tallygrind_runtime.py")
TALLYGRIND_EMBED(python_imports, SOURCE_FOLDER "/python/child/tallygrind_imports.py")
TALLYGRIND_EMBED(python_frames, SOURCE_FOLDER "/python/child/tallygrind_frames.py")
TALLYGRIND_EMBED(python_review, SOURCE_FOLDER "/python/child/tallygrind_review.py")
TALLYGRIND_EMBED(python_snippet, SOURCE_FOLDER "/python/child/tallygrind_snippet.py")
TALLYGRIND_EMBED(python_fixture, SOURCE_FOLDER "/python/child/tallygrind_fixture.py")
TALLYGRIND_EMBED(python_calls, SOURCE_FOLDER "/python/child/tallygrind_calls.py")
TALLYGRIND_EMBED(python_plugins, SOURCE_FOLDER "/python/child/tallygrind_plugins.py")
TALLYGRIND_EMBED(python_asv, SOURCE_FOLDER "/python/child/tallygrind_asv.py")
TALLYGRIND_EMBED(python_pytest, SOURCE_FOLDER "/python/child/tallygrind_pytest.py")
