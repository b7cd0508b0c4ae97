#include "collector/tool/dump.hpp"

#include "collector/tool/chance.hpp"
#include "collector/tool/routines.hpp"
#include "collector/tool/settings.hpp"
#include "collector/tool/simulation.hpp"
#include "collector/tool/threads.hpp"

namespace tallygrind::tool {
namespace {

/// The file is open only while a dump is written, since the program may close any descriptor.
class Output {
 public:
  void open() {
    List<char> path;
    path.grow_to(VG_(strlen)(settings.folder) + 32);
    VG_(sprintf)(path.begin(), "%s/tally.%d", settings.folder, VG_(getpid)());
    descriptor_ = VG_(fd_open)(path.begin(), VKI_O_WRONLY | VKI_O_CREAT | VKI_O_APPEND, 0600);
    path.release();
    require(descriptor_ >= 0);
  }

  template <typename Record>
  void write(const Record& record, const void* bytes = nullptr, std::size_t size = 0) {
    const tally::Head head{Record::kind, static_cast<std::uint32_t>(size)};
    add(&head, sizeof head);
    add(&record, sizeof record);
    add(bytes, size);
    if (buffer_.size() > 1U << 16U) flush();
  }
  template <typename Record>
  void write_with_text(const Record& record, const char* text) {
    write(record, text, VG_(strlen)(text));
  }

  void close() {
    flush();
    VG_(close)(descriptor_);
  }

 private:
  // To go on would leave a gap that no reader could see.
  static void require(bool works) {
    if (works) return;
    VG_(umsg)("tally cannot write to %s\n", settings.folder);
    VG_(exit)(1);
  }

  void add(const void* bytes, std::size_t size) {
    buffer_.grow_to(buffer_.size() + size);
    VG_(memcpy)(buffer_.end() - size, bytes, size);
  }

  void flush() {
    const auto size = static_cast<Int>(buffer_.size());
    require(VG_(write)(descriptor_, buffer_.begin(), size) == size);
    buffer_.clear();
  }

  List<char> buffer_;
  Int descriptor_ = -1;
};

constinit Output output;
/// Rises in a forked child, whose file has none of its parent's records.
Count file_number = 1;
Count last_id = 0;
bool has_file = false;
Count forks_so_far = 0;
Count fork_order = 0;
bool was_counting = false;
/// Of the last dump that the program asked for; null if that had none.
char* last_label = nullptr;
const Function* unfollowed_allocator = nullptr;
ThreadId only_thread = VG_INVALID_THREADID;

void add_text(List<char>& text, const char* more) {
  for (; *more != '\0'; ++more) text.push(*more);
}

/// Gives it an id, and whether it has to be written.
bool is_unwritten(Written& written) {
  if (written.file == file_number) return false;
  written = {++last_id, file_number};
  return true;
}

Addr within_object(const Node& node, Addr address) {
  const Object* const object = node.function->object;
  return address - (object == nullptr ? 0 : object->bias);
}

Count id_of(Object* object) {
  if (object == nullptr) return 0;
  if (is_unwritten(object->written)) {
    output.write_with_text(tally::Object{object->written.id}, object->path);
  }
  return object->written.id;
}

Count id_of(Node& node) {
  if (!is_unwritten(node.written)) return node.written.id;
  static constinit List<char> name;
  name.clear();
  add_text(name, node.function->name);
  for (const Function* const caller : {node.caller, node.anchor}) {
    if (caller == nullptr) continue;
    name.push('\'');
    add_text(name, caller->name);
  }
  if (node.position != 0) {
    std::array<char, 32> position{};
    VG_(sprintf)(position.data(), "%s%lu", tally::position_mark, node.position - 1);
    add_text(name, position.data());
  }
  output.write(tally::Function{node.written.id, node.strand->thread, id_of(node.function->object),
                               within_object(node, node.function->address)},
               name.begin(), name.size());
  return node.written.id;
}

bool is_wanted(const Node& node) {
  return only_thread == VG_INVALID_THREADID || node.strand->thread == only_thread;
}

void write_run(Node& node, Addr address, std::span<const std::uint8_t> lengths, Count count) {
  if (!is_wanted(node)) return;
  output.write(tally::Run{id_of(node), within_object(node, address), count}, lengths.data(),
               lengths.size());
}

void write_glue(Node& node, Count self) {
  const std::array<std::uint8_t, 1> lengths{1};
  write_run(node, node.function->address, lengths, self);
}

void write_simulated(Node& node, Addr address, const cycles::Figures& figures) {
  if (!is_wanted(node)) return;
  output.write(tally::Simulated{id_of(node), 0, within_object(node, address), figures});
}

void write_edge(const Edge& edge) {
  Node& caller = *edge.caller;
  Count any = edge.count;
  for (std::size_t event = 0; event < tally::events; ++event) {
    any |= edge.inclusive[event] | edge.own[event];
  }
  if (any == 0 || !is_wanted(caller)) return;
  const bool has_callee = edge.callee != nullptr && (edge.callee != &caller || !caller.is_glue);
  const bool has_address = edge.exit->block != nullptr && !caller.is_glue;
  const tally::Call call{
      id_of(caller),
      has_callee ? id_of(*edge.callee) : 0,
      within_object(caller, has_address ? edge.exit->address : caller.function->address),
      edge.count,
      edge.inclusive,
      edge.own};
  output.write(call);
  if (has_callee && edge.simulated != nullptr) {
    output.write(tally::Simulated{call.caller, call.callee, call.address, *edge.simulated});
  }
}

void write_requests(const Function& routine, tally::Requests group) {
  // They are not kept by thread, and the parent has written its own.
  if (only_thread != VG_INVALID_THREADID) return;
  group.object = id_of(routine.object);
  output.write_with_text(group, routine.name);
}

void take_counts(TakeRun* take_run, void (*take_edge)(const Edge&),
                 void (*take_glue)(Node&, Count)) {
  for (Strand* const strand : all_strands()) strand->settle();
  take_runs(take_run);
  take_graph(take_edge, take_glue);
  for (Strand* const strand : all_strands()) strand->relist();
}

}  // namespace

void begin_file() {
  if (std::exchange(has_file, true)) return;
  List<char> text;
  add_text(text, VALGRIND_RELEASE " ");
  add_text(text, VG_(args_the_exename));
  for (Word i = 0; i < VG_(sizeXA)(VG_(args_for_client)); ++i) {
    text.push(' ');
    add_text(text, *static_cast<const char**>(VG_(indexXA)(VG_(args_for_client), i)));
  }
  output.open();
  output.write(tally::Image{tally::records_version, fork_order}, text.begin(), text.size());
  if (last_label != nullptr) output.write_with_text(tally::Label{}, last_label);
  output.close();
  text.release();
}

void dump(tally::Dump::Cause cause, const char* label, ThreadId only) {
  using enum tally::Dump::Cause;
  begin_file();
  output.open();
  only_thread = only;
  take_counts(write_run, write_edge, write_glue);
  take_simulated(write_simulated);
  take_requests(write_requests);
  const Chances taken = take_chances();
  if (const Function* const allocator = std::exchange(unfollowed_allocator, nullptr)) {
    output.write_with_text(tally::Unfollowed{}, allocator->name);
  }
  output.write_with_text(tally::Dump{cause, std::exchange(was_counting, is_counting()) ? 1U : 0U,
                                     taken.clock_reads, taken.random_draws},
                         label);
  output.close();
  if (cause != request && cause != labelled_request) return;
  if (last_label != nullptr) VG_(free)(last_label);
  last_label = cause == request ? nullptr : VG_(strdup)("tally.label", label);
}

void forget_counts() {
  take_counts([](Node&, Addr, std::span<const std::uint8_t>, Count) {}, [](const Edge&) {},
              [](Node&, Count) {});
  take_simulated([](Node&, Addr, const cycles::Figures&) {});
  take_requests([](const Function&, tally::Requests) {});
  take_chances();
}

void note_fork() { ++forks_so_far; }

void note_being_forked() {
  ++file_number;
  last_id = 0;
  has_file = false;
  fork_order = forks_so_far;
}

void note_counting() { was_counting = true; }

void note_unfollowed(const Function& allocator) { unfollowed_allocator = &allocator; }

}  // namespace tallygrind::tool
