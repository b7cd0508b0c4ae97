#include "collector/tally/record_file.hpp"

#include <tallygrind/error.hpp>
#include <utility>

#include "stats/io/files.hpp"

namespace tallygrind::detail {
namespace {

/// False if `rest` is too short.
template <typename Record>
bool take_bytes(std::string_view& rest, Record& record) {
  if (rest.size() < sizeof record) return false;
  rest.copy(reinterpret_cast<char*>(&record), sizeof record);
  rest.remove_prefix(sizeof record);
  return true;
}

template <typename Item>
Item& slot_for(std::vector<Item>& items, std::uint64_t id) {
  if (id >= items.size()) items.resize(id + 1);
  return items[id];
}

[[noreturn]] void refuse_other_release() {
  throw Error(
      "the program libexec/tallygrind/tally is of another release of tallygrind. Install both "
      "again, or count with Callgrind.",
      {"engine"});
}

}  // namespace

RecordFile::RecordFile(const std::filesystem::path& path) : bytes_(read_if_present(path)) {
  std::string_view rest = bytes_;
  for (Stretch open; read_record(rest, open);) {
  }
}

bool RecordFile::read_record(std::string_view& rest, Stretch& open) {
  tally::Head head{};
  if (!take_bytes(rest, head)) return false;
  const auto take = [&]<typename Record>(Record record, const auto& use) {
    if (!take_bytes(rest, record) || rest.size() < head.bytes) return false;
    use(record, rest.substr(0, head.bytes));
    rest.remove_prefix(head.bytes);
    return true;
  };
  using Text = std::string_view;
  switch (head.kind) {
    case tally::Kind::image:
      return take(tally::Image(), [&](const tally::Image& image, Text text) {
        if (image.version != tally::records_version) refuse_other_release();
        fork_order = image.fork_order;
        valgrind_release = text.substr(0, text.find(' '));
        command = text.substr(text.find(' ') + 1);
      });
    case tally::Kind::label:
      return take(tally::Label(), [&](auto /*record*/, Text text) { inherited_label = text; });
    case tally::Kind::object:
      return take(tally::Object(), [&](const tally::Object& object, Text path) {
        slot_for(objects_, object.id) = path;
      });
    case tally::Kind::function:
      return take(tally::Function(), [&](const tally::Function& function, Text name) {
        slot_for(functions_, function.id) = {name, objects_.at(function.object), function.address,
                                             static_cast<int>(function.thread)};
      });
    case tally::Kind::run:
      return take(tally::Run(), [&](const tally::Run& run, Text lengths) {
        open.runs.push_back({run, lengths});
      });
    case tally::Kind::call:
      return take(tally::Call(),
                  [&](const tally::Call& call, Text /*none*/) { open.calls.push_back(call); });
    case tally::Kind::simulated:
      return take(tally::Simulated(), [&](const tally::Simulated& simulated, Text /*none*/) {
        open.simulated.push_back(simulated);
      });
    case tally::Kind::requests:
      return take(tally::Requests(), [&](const tally::Requests& group, Text routine) {
        open.requests.push_back({group, routine, objects_.at(group.object)});
      });
    case tally::Kind::unfollowed:
      return take(tally::Unfollowed(),
                  [&](auto /*record*/, Text name) { open.unfollowed_allocator = name; });
    case tally::Kind::dump:
      return take(tally::Dump(), [&](const tally::Dump& dump, Text label) {
        open.dump = dump;
        open.label = label;
        stretches.push_back(std::exchange(open, {}));
      });
  }
  refuse_other_release();
}

}  // namespace tallygrind::detail
