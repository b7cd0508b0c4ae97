// The tool as Valgrind's core sees it: its options, the program's requests, and its end.

#include <callgrind.h>

#include "collector/protocol.hpp"
#include "collector/tool/chance.hpp"
#include "collector/tool/dump.hpp"
#include "collector/tool/heap.hpp"
#include "collector/tool/instrument.hpp"
#include "collector/tool/program_path.hpp"
#include "collector/tool/settings.hpp"
#include "collector/tool/simulation.hpp"
#include "collector/tool/threads.hpp"

namespace tallygrind::tool {
namespace {

using Cause = tally::Dump::Cause;

/// Until counting first starts, code runs as it is. After that it stays instrumented, since each
/// change would have all of it translated anew.
bool instruments = false;

Bool take_option(const char* word) {
  const char* value = nullptr;
  const auto is = [&](const char* option) {
    value = word + VG_(strlen)(option);
    return VG_(strncmp)(word, option, VG_(strlen)(option)) == 0;
  };
  if (is(tally::folder_option)) {
    settings.folder = value;
  } else if (is(tally::from_start_option)) {
    settings.counts_from_start = true;
  } else if (is(tally::follow_option)) {
    settings.follows = true;
  } else if (is(tally::memory_option)) {
    settings.watches_memory = true;
  } else if (is(tally::cycles_option)) {
    settings.simulates = true;
  } else if (is(tally::no_requests_option)) {
    settings.records_requests = false;
  } else if (is(tally::leave_out_option)) {
    settings.left_out.push(value);
  } else if (is(tally::steady_option)) {
    settings.steady.push(value);
  } else if (is(tally::glue_option)) {
    settings.glue.push(value);
  } else {
    return False;
  }
  return True;
}

void print_usage() { VG_(printf)("    This tool is started by tallygrind.\n"); }

void start_counting() {
  if (is_counting()) return;
  // Callgrind does so too. But a command's regions find the caches as the last one left them.
  if (settings.simulates && instruments && !settings.follows) empty_caches();
  set_counting(true);
  note_counting();
  heap.start_region();
}

void split_glue(Addr evaluator, Addr position_offset) {
  settings.splits_glue = true;
  settings.evaluator = evaluator;
  settings.position_offset = position_offset;
  // Parts of the evaluator may lie well apart from its entry.
  constexpr Addr reach = 4U << 20U;
  if (evaluator == 0) return;
  VG_(discard_translations_safely)(std::max(evaluator, reach) - reach, 2 * reach, "tally");
}

/// For naming the lines of a stack trace.
void print_loaded(UInt (*print)(const char*, ...)) {
  for (const DebugInfo* info = nullptr; (info = VG_(next_DebugInfo)(info)) != nullptr;) {
    print("%s %lx %s\n", tally::loaded_word, VG_(DebugInfo_get_text_bias)(info),
          VG_(DebugInfo_get_filename)(info));
  }
}

// NOLINTNEXTLINE(readability-non-const-parameter): the type is Valgrind's.
Bool take_request(ThreadId thread, UWord* words, UWord* answer) {
  const auto* const text = reinterpret_cast<const char*>(words[1]);
  *answer = 0;
  // Each count begins with a request.
  if (settings.simulates && instruments) drain_core();
  switch (words[0]) {
    case VG_USERREQ__DUMP_STATS:
      dump(Cause::request);
      break;
    case VG_USERREQ__DUMP_STATS_AT:
      dump(Cause::labelled_request, text);
      if (VG_(strcmp)(text, protocol::warm_up_label) == 0) heap.start_region();
      break;
    case VG_USERREQ__ZERO_STATS:
      forget_counts();
      break;
    case VG_USERREQ__TOGGLE_COLLECT:
      strand_of(thread).collect(is_counting() && !strand_of(thread).is_collecting());
      break;
    case VG_USERREQ__START_INSTRUMENTATION:
      start_counting();
      if (!std::exchange(instruments, true)) {
        VG_(discard_translations_safely)(0x1000, ~SizeT{0xfff}, "tally");
      }
      break;
    case VG_USERREQ__STOP_INSTRUMENTATION:
      set_counting(false);
      break;
    case tally::split_request:
      split_glue(words[1], words[2]);
      break;
    case VG_USERREQ__GDB_MONITOR_COMMAND:
      if (VG_(strcmp)(text, tally::loaded_word) != 0) return False;
      print_loaded(VG_(gdb_printf));
      *answer = 1;
      break;
    default:
      return False;
  }
  return True;
}

void before_system_call(ThreadId /*thread*/, UInt number, UWord* /*words*/, UInt /*count*/) {
  if (settings.follows && (number == __NR_execve || number == __NR_execveat)) dump(Cause::exec);
}

// NOLINTNEXTLINE(readability-non-const-parameter): the type is Valgrind's.
void after_system_call(ThreadId thread, UInt number, UWord* words, UInt /*count*/, SysRes result) {
  if (sr_isError(result) == 0) watch_system_call(thread, number, words, sr_Res(result));
  if (is_counting()) ++strand_of(thread).deferred_system_calls;
}

void begin_child(ThreadId thread) {
  note_being_forked();
  end_threads_but(thread);
  heap.start_region();
  if (settings.follows && strand_of(thread).forking != 0) {
    dump(Cause::fork, "", thread);
  } else {
    forget_counts();
    if (settings.follows) begin_file();
  }
}

void begin() {
  correct_program_path();
  instruments = settings.counts_from_start;
  if (instruments) start_counting();
  if (settings.follows) begin_file();
}

IRSB* translate(VgCallbackClosure* closure, IRSB* original, const VexGuestLayout* /*layout*/,
                const VexGuestExtents* /*extents*/, const VexArchInfo* /*host*/,
                IRType /*guest_word*/, IRType /*host_word*/) {
  return instruments ? instrumented(original, closure->tid) : original;
}

void end(Int /*status*/) {
  if (settings.follows) dump(Cause::end);
  print_loaded(VG_(umsg));
}

void set_up() {
  VG_(details_name)("tally");
  VG_(details_version)(nullptr);
  VG_(details_description)("the instruction counter of tallygrind");
  VG_(details_copyright_author)("This program holds Valgrind's core, and is under the GNU GPL.");
  VG_(details_bug_reports_to)("tallygrind's maintainers");
  VG_(details_avg_translation_sizeB)(250);
  // Blocks must be cut as Callgrind cuts them, since a request is charged with its block.
  VG_(clo_vex_control).iropt_register_updates_default = VexRegUpdSpAtMemAccess;
  VG_(clo_px_file_backed) = VexRegUpdSpAtMemAccess;
  VG_(clo_vex_control).iropt_unroll_thresh = 0;
  VG_(clo_vex_control).guest_chase = False;
  VG_(basic_tool_funcs)(begin, translate, end);
  VG_(needs_command_line_options)(take_option, print_usage, print_usage);
  VG_(needs_client_requests)(take_request);
  VG_(needs_syscall_wrapper)(before_system_call, after_system_call);
  VG_(atfork)([](ThreadId /*thread*/) { note_fork(); }, nullptr, begin_child);
  track_threads();
}

}  // namespace
}  // namespace tallygrind::tool

// NOLINTNEXTLINE(readability-identifier-naming): the core looks for this.
void (*VG_(tl_pre_clo_init))() = tallygrind::tool::set_up;
