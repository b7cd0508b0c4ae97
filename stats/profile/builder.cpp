#include "stats/profile/builder.hpp"

#include <algorithm>
#include <numeric>
#include <tallygrind/error.hpp>

#include "stats/profile/checked_sum.hpp"
#include "stats/profile/inclusive.hpp"
#include "stats/profile/sort_and_merge.hpp"
#include "stats/text/strings.hpp"
#include "stats/text/unicode.hpp"

namespace tallygrind::detail {
namespace {

void merge_alike(std::vector<Profile::Line>& lines) {
  sort_and_merge(
      lines,
      [](const Profile::Line& line) { return std::uint64_t{line.file} << 32U | line.number; },
      [](Profile::Line& sum, const Profile::Line& line) { sum.self += line.self; });
}

void merge_alike(std::vector<Profile::Call>& calls) {
  sort_and_merge(
      calls, [](const Profile::Call& call) { return call.callee; },
      [](Profile::Call& sum, const Profile::Call& call) {
        sum.count = checked_sum(sum.count, call.count);
        sum.inclusive += call.inclusive;
      });
}

template <typename Item>
void move_merged(std::vector<Item>& from, std::vector<Item>& to) {
  merge_alike(from);
  to.insert(to.end(), std::move_iterator(from.begin()), std::move_iterator(from.end()));
  from.clear();
}

std::uint64_t first_bytes(std::string_view name) {
  std::uint64_t packed = 0;
  for (std::size_t i = 0; i < sizeof packed; ++i) {
    packed = packed << 8U | (i < name.size() ? static_cast<unsigned char>(name[i]) : 0U);
  }
  return packed;
}

std::string_view known(std::string_view name) { return name == "???" ? "" : name; }

/// Sorts `names`, and gives the new index of each old one.
std::vector<std::uint32_t> sort_names(std::vector<std::string>& names) {
  const std::vector<std::string> unsorted = names;
  std::ranges::sort(names);
  std::vector<std::uint32_t> moved_to;
  moved_to.reserve(names.size());
  for (const std::string& name : unsorted) {
    moved_to.push_back(
        static_cast<std::uint32_t>(std::ranges::lower_bound(names, name) - names.begin()));
  }
  return moved_to;
}

}  // namespace

ProfileBuilder::ProfileBuilder() {
  objects_.intern("");
  files_.intern("");
}

std::size_t ProfileBuilder::event(std::string_view name) {
  if (valid_utf8(name) != name) throw Error("the name of an event is not UTF-8");
  add_once(events_, name);
  if (events_.size() > max_events) throw Error("there are over 64 events, which is the limit");
  return static_cast<std::size_t>(std::ranges::find(events_, name) - events_.begin());
}

std::uint32_t ProfileBuilder::object(std::string_view path) {
  return objects_.intern(known(file_name(path)));
}

std::uint32_t ProfileBuilder::file(std::string_view path) { return files_.intern(known(path)); }

std::uint32_t ProfileBuilder::function(std::uint32_t name, std::uint32_t object) {
  if (name >= first_of_name_.size()) first_of_name_.resize(names_.size(), no_index);
  std::uint32_t* link = &first_of_name_[name];
  while (*link != no_index && entries_[*link].object != object) {
    link = &entries_[*link].next_of_name;
  }
  if (*link == no_index) {
    *link = static_cast<std::uint32_t>(entries_.size());
    entries_.push_back({.name = name, .object = object});
  }
  return *link;
}

void ProfileBuilder::define_in(std::uint32_t function, std::uint32_t file) {
  if (entries_[function].file == 0) entries_[function].file = file;
}

void ProfileBuilder::add_call(std::uint32_t function, Profile::Call call) {
  select(function);
  pending_calls_.push_back(std::move(call));
}

void ProfileBuilder::flush() {
  if (selected_ == no_index) return;
  Entry& entry = entries_[selected_];
  const bool was_empty = entry.lines.empty() && entry.callees.empty();
  move_merged(pending_lines_, entry.lines);
  move_merged(pending_calls_, entry.callees);
  // Merging only after each doubling stays linear when a function returns many times over.
  if (entry.lines.size() + entry.callees.size() <= 2 * entry.size_when_merged) return;
  if (!was_empty) {
    merge_alike(entry.lines);
    merge_alike(entry.callees);
  }
  entry.size_when_merged = entry.lines.size() + entry.callees.size();
}

void ProfileBuilder::add_self(std::uint32_t function, const Profile::Function& from,
                              const std::vector<std::uint32_t>& files) {
  define_in(function, files[from.file]);
  if (from.lines.empty()) add_line(function, {files[from.file], 0, from.self});
  for (const Profile::Line& line : from.lines) {
    add_line(function, {files[line.file], line.number, line.self});
  }
}

std::vector<std::uint32_t> ProfileBuilder::files_of(const Profile& profile) {
  std::vector<std::uint32_t> files;
  files.reserve(profile.files.size());
  for (const std::string& path : profile.files) files.push_back(file(path));
  return files;
}

void ProfileBuilder::add(const Profile& profile) {
  if (events_.empty()) events_ = profile.events;
  if (events_ != profile.events) {
    throw Error("profiles of different events cannot be summed: " + join(events_, " ") +
                " against " + join(profile.events, " "));
  }
  const std::vector<std::uint32_t> files = files_of(profile);
  std::vector<std::uint32_t> functions;
  functions.reserve(profile.functions.size());
  for (const Profile::Function& added : profile.functions) {
    functions.push_back(function(name(added.name), object(profile.objects[added.object])));
  }
  for (std::size_t i = 0; i < functions.size(); ++i) {
    add_self(functions[i], profile.functions[i], files);
    for (const Profile::Call& call : profile.functions[i].callees) {
      add_call(functions[i], {functions[call.callee], call.count, call.inclusive});
    }
  }
  sites_.add(profile, functions, files);
}

std::vector<std::uint32_t> ProfileBuilder::costliest_first() const {
  struct Rank {
    Cost self;
    std::uint64_t name_start;  // Settles most ties without a visit to the name.
    const std::string* name;
    std::uint32_t index;
  };
  std::vector<Rank> ranks;
  ranks.reserve(entries_.size());
  for (const Entry& entry : entries_) {
    Cost self = 0;
    for (const Profile::Line& line : entry.lines) self = checked_sum(self, line.self[0]);
    ranks.push_back({self, first_bytes(names_[entry.name]), &names_[entry.name],
                     static_cast<std::uint32_t>(ranks.size())});
  }
  std::ranges::sort(ranks, [&](const Rank& a, const Rank& b) {
    if (a.self != b.self) return a.self > b.self;
    if (a.name_start != b.name_start) return a.name_start < b.name_start;
    if (a.name != b.name) return *a.name < *b.name;
    return objects_[entries_[a.index].object] < objects_[entries_[b.index].object];
  });
  std::vector<std::uint32_t> order;
  order.reserve(ranks.size());
  for (const Rank& rank : ranks) order.push_back(rank.index);
  return order;
}

Profile ProfileBuilder::finish(Positions* positions) && {
  flush();
  const std::vector<std::uint32_t> order = costliest_first();
  std::vector<std::uint32_t> position(order.size());
  for (std::uint32_t i = 0; i < order.size(); ++i) position[order[i]] = i;

  Profile profile{.events = std::move(events_),
                  .objects = std::move(objects_).release(),
                  .files = std::move(files_).release(),
                  .has_calls = false};
  const std::vector<std::uint32_t> objects = sort_names(profile.objects);
  const std::vector<std::uint32_t> files = sort_names(profile.files);
  std::vector<std::string> names = std::move(names_).release();

  profile.functions.resize(order.size());
  for (const std::uint32_t index : position) {
    Entry& entry = entries_.front();
    Profile::Function& function = profile.functions[index];
    const bool last_use = entry.next_of_name == no_index;
    function.name = last_use ? std::move(names[entry.name]) : names[entry.name];
    function.object = objects[entry.object];
    function.file = files[entry.file];
    function.lines = std::move(entry.lines);
    function.callees = std::move(entry.callees);
    entries_.pop_front();

    for (Profile::Line& line : function.lines) {
      line.file = files[line.file];
      function.self += line.self;
    }
    merge_alike(function.lines);
    std::erase_if(function.lines, [](const Profile::Line& line) { return line.self.is_zero(); });
    for (Profile::Call& call : function.callees) {
      call.callee = position[call.callee];
      Cost& calls = profile.functions[call.callee].calls;
      calls = checked_sum(calls, call.count);
      profile.has_calls = true;
    }
    merge_alike(function.callees);
  }
  names = std::vector<std::string>();
  std::move(sites_).move_into(profile, position, files);
  if (positions != nullptr) *positions = {std::move(position), files};
  compute_inclusive(profile);
  return profile;
}

}  // namespace tallygrind::detail
