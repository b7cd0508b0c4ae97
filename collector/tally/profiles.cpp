#include "collector/tally/profiles.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <list>
#include <span>
#include <tallygrind/error.hpp>

#include "collector/tally/profile_text.hpp"
#include "collector/tally/routines.hpp"
#include "collector/valgrind/ledger.hpp"
#include "collector/valgrind/placing.hpp"
#include "stats/counts/cycles.hpp"
#include "stats/counts/noise.hpp"
#include "stats/profile/rewrite.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

namespace fs = std::filesystem;
using Cause = tally::Dump::Cause;

/// The tool knows an allocator by its symbols.
void require_named_allocator(const std::string& path, const ElfFile& elf) {
  const bool is_static = elf.machine() != 0 && elf.loader().empty() &&
                         !contains(file_name(path), ".so") && file_name(path) != "tally";
  if (!is_static || elf.has_symbol({"malloc"})) return;
  throw Error(fmt::format("the allocations of {} cannot be watched, since it is linked statically "
                          "and has no symbol for malloc. Do not strip it.",
                          file_name(path)),
              {"memory"});
}

/// Those of the functions that take the most cycles, for `annotate --asm`.
void keep_instructions(ProfileFile& file, Binaries& binaries) {
  const std::size_t event = file.profile.find_event(modelled_cycles_event).value();
  const Cost least = file.profile.total()[event] / 200;
  std::map<std::pair<std::uint32_t, std::uint64_t>, Profile::Instruction> kept;
  for (const auto& [place, self] : file.code.instructions) {
    if (file.profile.functions[place.function].self[event] < least) continue;
    const auto [known, is_new] = kept.try_emplace({place.function, place.address});
    if (is_new) {
      Decoder& decoder = binaries.at(file.code.object_paths[place.object]).decoder;
      known->second = {place.address, decoder.text_at(place.address), {place.file, place.line}};
    }
    known->second.line.self += self;
  }
  for (auto& [place, instruction] : kept) {
    file.profile.functions[place.first].instructions.push_back(std::move(instruction));
  }
}

Recorded recorded_from(const Sum& sum, const Remains& remains) {
  const Job& job = remains.job;
  std::string text = profile_text(sum, remains.binaries, job.recording);
  std::string raw_profile = job.reading.keeps_raw_profile ? text : "";
  Input input("the profile", std::move(text));
  ProfileFile file = read_callgrind(input, Detail::everything);
  for (const std::string& path : file.object_paths) {
    if (job.recording.memory) require_named_allocator(path, remains.binaries.at(path).elf);
  }
  if (job.recording.cycles) {
    keep_instructions(file, remains.binaries);
    add_estimated_cycles(file.profile);
  }
  place_in_sources(file, job, remains.binaries);
  return {std::move(file), std::move(raw_profile),
          system_routines(sum, remains.binaries, job.reading.tuning), sum.chance};
}

/// The number after the dot in a name such as "run.000012".
std::optional<int> number_after(std::string_view word, const fs::path& path) {
  if (path.stem() != word) return std::nullopt;
  return parse_integer(path.extension().string().substr(1));
}

class TallyLedger final : public Ledger {
 public:
  TallyLedger(const Ended& ended_job, const Remains& remains)
      : Ledger(ended_job), remains_(remains) {}

  std::vector<Repeat> read() && {
    for (const auto& run : fs::directory_iterator(remains_.folder)) {
      const std::optional<int> program = number_after("run", run);
      if (program) find_processes(run, *program);
    }
    images_.sort([](const Image& a, const Image& b) { return a.order() < b.order(); });
    std::map<int, int> last_programs;
    for (const Image& image : images_) last_programs[image.place.process] = image.place.program;
    for (const Image& image : images_) {
      add(image, last_programs[image.place.process] != image.place.program);
    }
    return conclude();
  }

 private:
  struct Image {
    Image(Place where, const fs::path& path) : place(where), file(path) {}
    std::tuple<int, std::uint64_t, int> order() const {
      return {place.program, file.fork_order, place.process};
    }

    Place place;
    RecordFile file;
  };

  /// The launcher names the first, which may have died before the tool could write.
  void find_processes(const fs::path& folder, int program) {
    std::set<int> processes;
    for (const auto& entry : fs::directory_iterator(folder)) {
      for (const char* word : {"first", "tally"}) {
        if (const std::optional<int> process = number_after(word, entry)) {
          processes.insert(*process);
        }
      }
    }
    for (const int process : processes) {
      images_.emplace_back(Place{program, process}, folder / fmt::format("tally.{}", process));
    }
  }

  std::vector<RegionName> regions_of(const RecordFile& file, bool has_ended) {
    if (!how.regions) return std::vector<RegionName>(file.stretches.size());
    std::vector<RegionBook::Mark> marks;
    marks.reserve(file.stretches.size());
    for (const RecordFile::Stretch& stretch : file.stretches) {
      marks.push_back({stretch.dump.cause == Cause::labelled_request
                           ? region_named_by(stretch.label)
                           : RegionName(),
                       stretch.dump.cause == Cause::request, stretch.dump.was_on != 0});
    }
    return book.follow(marks, region_named_by(file.inherited_label.value_or("")), has_ended);
  }

  /// For each stretch, whether it is of its region's highest entry. A marker's dump ends an entry,
  /// and those around a fork or a new thread fall within one.
  std::vector<bool> highest_entries(const RecordFile& file,
                                    const std::vector<RegionName>& regions) const {
    std::vector<std::uint64_t> peaks{0};
    std::vector<std::size_t> entries;
    std::map<RegionName, std::size_t> highest;
    for (std::size_t i = 0; i < regions.size(); ++i) {
      const RecordFile::Stretch& stretch = file.stretches[i];
      entries.push_back(peaks.size() - 1);
      for (const tally::Call& call : stretch.calls) peaks.back() += call.own[tally::rise_of_peak];
      std::size_t& best = highest.emplace(regions[i], entries[i]).first->second;
      if (peaks.back() > peaks[best]) best = entries[i];
      const Cause cause = stretch.dump.cause;
      if (how.regions && (cause == Cause::request || cause == Cause::labelled_request)) {
        peaks.push_back(0);
      }
    }
    std::vector<bool> is_highest(regions.size());
    for (std::size_t i = 0; i < regions.size(); ++i) {
      is_highest[i] = highest[regions[i]] == entries[i];
    }
    return is_highest;
  }

  void add(const Image& image, bool is_replaced) {
    const RecordFile& file = image.file;
    const auto ends_with = [&](Cause cause) {
      return !file.stretches.empty() && file.stretches.back().dump.cause == cause;
    };
    note_process(image.place, !ends_with(is_replaced ? Cause::exec : Cause::end));
    const std::vector<RegionName> regions = regions_of(file, ends_with(Cause::end));
    const std::vector<bool> keeps_peak = highest_entries(file, regions);
    std::map<std::pair<int, RegionName>, std::uint64_t> totals;
    for (std::size_t i = 0; i < regions.size(); ++i) {
      const RecordFile::Stretch& stretch = file.stretches[i];
      sums_[regions[i]].add(file, stretch, keeps_peak[i]);
      const auto add_total = [&](std::uint64_t function, std::uint64_t more) {
        totals[{how.parts_threads ? file.function(function).thread : 1, regions[i]}] += more;
      };
      for (const auto& [run, lengths] : stretch.runs) {
        add_total(run.function, run.count * lengths.size());
      }
      for (const tally::Call& call : stretch.calls) {
        add_total(call.caller, call.own[tally::instructions]);
      }
    }
    for (const auto& [part, total] : totals) {
      if (total == 0) continue;
      note_part(part.second, image.place, part.first, std::string(file.command),
                static_cast<Cost>(total));
    }
    if (how.regions && ends_with(Cause::exec) && file.stretches.back().dump.was_on != 0) {
      note_exec_in_region(image.place);
    }
  }

  Recorded sum_of(const RegionName& region) override {
    return recorded_from(sums_.at(region), remains_);
  }

  const Remains& remains_;
  std::list<Image> images_;
  std::map<RegionName, Sum> sums_;
};

class TallyProfiles final : public Profiles {
 public:
  explicit TallyProfiles(Remains remains) : remains_(std::move(remains)) {}

  Recorded region(std::string_view label) const override {
    Sum sum;
    for (const RecordFile::Stretch& stretch : stretches_of(label)) sum.add(file(), stretch);
    return recorded_from(sum, remains_);
  }

  std::optional<Cost> warm_up_cost(std::string_view label) const override {
    const RecordFile::Stretch* const first = stretches_of(label).data();
    if (first == file().stretches.data()) return std::nullopt;
    std::map<std::uint64_t, std::uint64_t> by_function;
    for (const auto& [run, lengths] : (first - 1)->runs) {
      by_function[run.function] += run.count * lengths.size();
    }
    std::uint64_t cost = 0;
    for (const auto& [id, own] : by_function) {
      const RecordFile::Function& function = file().function(id);
      if (!is_noise(function.name, file_name(function.object), remains_.job.reading.noise)) {
        cost += own;
      }
    }
    return static_cast<Cost>(cost);
  }

  std::vector<Repeat> processes(const Ended& ended) const override {
    return TallyLedger(ended, remains_).read();
  }

 private:
  const RecordFile& file() const {
    if (!file_) file_.emplace(remains_.folder / fmt::format("tally.{}", remains_.process));
    return *file_;
  }

  /// Usually that is one, but measured code may ask for more dumps of its own.
  std::span<const RecordFile::Stretch> stretches_of(std::string_view label) const {
    const std::vector<RecordFile::Stretch>& all = file().stretches;
    const auto last = std::ranges::find(all, label, &RecordFile::Stretch::label);
    if (last == all.end()) {
      throw Error("Valgrind wrote no profile. Check that the temporary folder has room.");
    }
    auto first = last;
    while (first != all.begin() && (first - 1)->label != protocol::warm_up_label) --first;
    return {first, last + 1};
  }

  Remains remains_;
  mutable std::optional<RecordFile> file_;
};

}  // namespace

std::unique_ptr<Profiles> tally_profiles(const Remains& remains) {
  return std::make_unique<TallyProfiles>(remains);
}

}  // namespace tallygrind::detail
