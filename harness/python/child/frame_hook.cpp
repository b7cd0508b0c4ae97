// Makes calls of Python functions visible to the engine. As the interpreter's evaluator of frames
// (PEP 523), it sends each pair of a calling place and a called function through a trampoline with
// a symbol of its own. The interpreter's lock guards all of it.
#include <valgrind/valgrind.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "collector/runtime/processor.hpp"
#include "collector/tool/records.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): these are CPython's.
extern "C" {
using Evaluate = void*(void* thread, void* frame, int throws);
Evaluate _PyEval_EvalFrameDefault;
void* PyInterpreterState_Get();
void _PyInterpreterState_SetEvalFrameFunc(void* interpreter, Evaluate* evaluate);
__attribute__((weak)) void* PyUnstable_InterpreterFrame_GetCode(void* frame);
__attribute__((weak)) int PyUnstable_InterpreterFrame_GetLasti(void* frame);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

#define TRAMPOLINES 8192
#define AS_TEXT(number) #number
#define NUMBER_TEXT(number) AS_TEXT(number)

__asm__(
    ".pushsection .text\n.balign 16\ntallygrind_trampolines:\n"
    ".macro trampoline\n.type tallygrind_frame_\\@, %function\ntallygrind_frame_\\@:\n"
    ".cfi_startproc\n" TALLYGRIND_CALL_FOURTH_ARGUMENT
    "ret\n.cfi_endproc\n"
    ".size tallygrind_frame_\\@, . - tallygrind_frame_\\@\n.balign 16\n.endm\n"
    ".rept " NUMBER_TEXT(TRAMPOLINES) "\ntrampoline\n.endr\n.popsection");

extern "C" __attribute__((visibility("hidden"))) char tallygrind_trampolines[];

namespace {

using Trampoline = void*(void* thread, void* frame, int throws, Evaluate* evaluate);
constexpr std::size_t trampoline_size = 16;
/// Where a frame has its position from 3.11 on. Before that it is an int.
constexpr int offset_of_address = 56;

struct Edge {
  void* caller = nullptr;
  long position = 0;
  void* callee = nullptr;
  bool operator==(const Edge&) const = default;
};

struct Running {
  void* frame;
  void* code;
};

std::array<Edge, TRAMPOLINES> edges;
int edge_count = 0;
bool has_overflowed = false;
/// A hash table of indexes into `edges`, plus one.
std::array<std::uint16_t, std::size_t{4} * TRAMPOLINES> slots{};
int code_offset = 0;
int position_offset = 0;
__attribute__((tls_model("initial-exec"))) thread_local Running running{};

template <typename Field>
Field field_at(void* object, int offset) {
  Field value{};
  std::memcpy(static_cast<void*>(&value), static_cast<char*>(object) + offset, sizeof value);
  return value;
}

/// Takes a reference that is never given back, so that no other code comes to have its address.
void* code_of(void* frame) {
  if (code_offset == 0) return PyUnstable_InterpreterFrame_GetCode(frame);
  void* const code = field_at<void*>(frame, code_offset);
  ++*static_cast<long*>(code);
  return code;
}

long position_of(void* frame) {
  if (position_offset == 0) return PyUnstable_InterpreterFrame_GetLasti(frame);
  return position_offset == offset_of_address ? field_at<long>(frame, position_offset)
                                              : field_at<int>(frame, position_offset);
}

/// Negative if there is no room for another.
int index_of(const Edge& edge) {
  std::size_t slot = (reinterpret_cast<std::size_t>(edge.callee) >> 4U) +
                     31 * (reinterpret_cast<std::size_t>(edge.caller) >> 4U) +
                     static_cast<std::size_t>(edge.position);
  for (slot %= slots.size(); slots[slot] != 0; slot = (slot + 1) % slots.size()) {
    if (edges[slots[slot] - 1U] == edge) return slots[slot] - 1;
  }
  has_overflowed = edge_count == TRAMPOLINES;
  if (has_overflowed) return -1;
  edges[static_cast<std::size_t>(edge_count)] = edge;
  slots[slot] = static_cast<std::uint16_t>(++edge_count);
  return edge_count - 1;
}

}  // namespace

extern "C" {

__attribute__((flatten)) static void* tallygrind_evaluate(void* thread, void* frame, int throws) {
  const Running caller = running;
  running = {frame, code_of(frame)};
  const long position = caller.frame == nullptr ? 0 : position_of(caller.frame);
  const int index = index_of({caller.code, position, running.code});
  char* const entry =
      tallygrind_trampolines + trampoline_size * static_cast<std::size_t>(index < 0 ? 0 : index);
  void* const result =
      reinterpret_cast<Trampoline*>(entry)(thread, frame, throws, _PyEval_EvalFrameDefault);
  running = caller;
  return result;
}

/// The offsets of a frame's code and position, or 0 where the interpreter has functions for those.
void tallygrind_hook_frames(int code, int position) {
  VALGRIND_DO_CLIENT_REQUEST_STMT(tallygrind::tally::split_request, _PyEval_EvalFrameDefault,
                                  position == 0 ? offset_of_address : position, 0, 0, 0);
  code_offset = code;
  position_offset = position;
  _PyInterpreterState_SetEvalFrameFunc(PyInterpreterState_Get(), tallygrind_evaluate);
}

/// Gives the number of trampolines in use, or -1 if they were too few.
int tallygrind_unhook_frames() {
  _PyInterpreterState_SetEvalFrameFunc(PyInterpreterState_Get(), _PyEval_EvalFrameDefault);
  return has_overflowed ? -1 : edge_count;
}

void* tallygrind_caller(unsigned index) { return edges[index].caller; }
long tallygrind_position(unsigned index) { return edges[index].position; }
void* tallygrind_callee(unsigned index) { return edges[index].callee; }
}
