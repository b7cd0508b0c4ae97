#include "harness/python/frames.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <tallygrind/error.hpp>
#include <utility>

#include "collector/tool/records.hpp"
#include "stats/io/files.hpp"
#include "stats/profile/rewrite.hpp"
#include "stats/profile/source_text.hpp"
#include "stats/profile/symbols.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

/// It runs at the start of every counted region, and even a stripped interpreter names it.
constexpr std::string_view interpreters_own = "PyEval_RestoreThread";

/// "0x*" stands for all that a stripped interpreter does not name.
constexpr std::array glue_patterns{"0x*",
                                   "tallygrind_evaluate*",
                                   "*PyEval_Eval*",
                                   "_PyEval_Vector*",
                                   "_TAIL_CALL_*",
                                   "*PyObject_Call*",
                                   "*_Vectorcall*",
                                   "*PyVectorcall_Call*",
                                   "*_vectorcall*",
                                   "_PyObject_MakeTpCall*",
                                   "_PyObject_FastCall*",
                                   "cfunction_call*",
                                   "slot_*",
                                   "type_call*",
                                   "call_function*",
                                   "function_code_fastcall*",
                                   "do_call_core*",
                                   "vectorcall_*",
                                   "gen_send*",
                                   "gen_iternext*",
                                   "PyIter_Next*",
                                   "property_descr_*"};

/// A Python function, as called from one place. child/tallygrind_frames.py writes these.
struct PythonCall {
  enum class Kind : char { own, standard, driver };

  std::uint32_t calling_line = 0;
  Kind kind = Kind::driver;
  std::string name{loop_function};
  std::string module{};
  std::uint32_t first_line = 0;
  std::uint32_t last_line = 0;
  std::string file{};
  /// By the first position of each. 0 is the end of the code.
  std::map<std::int64_t, std::uint32_t> lines{};

  /// Of a part of the interpreter that the engine has told apart by position; else the first line.
  std::uint32_t line_of(std::string_view part) const {
    const std::string_view mark = tally::position_mark;
    const std::size_t at = part.rfind(mark);
    if (at == std::string_view::npos) return first_line;
    const auto next = lines.upper_bound(parse_integer(part.substr(at + mark.size())).value_or(0));
    return next == lines.begin() || next == lines.end() ? first_line : std::prev(next)->second;
  }
};

std::vector<PythonCall> read_calls(const std::string& table) {
  const auto line = [](std::string_view digits) {
    return static_cast<std::uint32_t>(parse_integer(digits).value_or(0));
  };
  std::vector<PythonCall> calls;
  for (const std::string_view row : split(table, "\n")) {
    const std::vector<std::string_view> fields = split(row, "\t");
    PythonCall& call = calls.emplace_back();
    // Code without a name or a file is left to the statement.
    if (fields.size() != 8 || fields[1] == "driver") continue;
    call = {line(fields[0]),
            fields[1] == "own" ? PythonCall::Kind::own : PythonCall::Kind::standard,
            std::string(fields[2]),
            std::string(fields[3]),
            line(fields[4]),
            line(fields[5]),
            std::string(fields[6])};
    const std::vector<std::string_view> numbers = split(fields[7]);
    for (std::size_t i = 0; i + 1 < numbers.size(); i += 2) {
      call.lines[parse_integer(numbers[i]).value_or(0)] = line(numbers[i + 1]);
    }
  }
  return calls;
}

class Regrouping {
 public:
  Regrouping(Profile profile, const std::vector<PythonCall>& calls,
             const std::set<std::string>& standard_objects)
      : profile_(std::move(profile)),
        calls_(calls),
        callers_(profile_.functions.size()),
        owners_(profile_.functions.size()) {
    profile_.system_objects.insert(standard_objects.begin(), standard_objects.end());
    for (std::uint32_t i = 0; i < profile_.functions.size(); ++i) {
      const Profile::Function& function = profile_.functions[i];
      for (const Profile::Call& call : function.callees) callers_[call.callee].push_back(i);
      if (function.name.starts_with(interpreters_own)) interpreter_ = function.object;
    }
    profile_.knows_inlining = true;  // Or only the sites of calls would be kept.
    if (!interpreter_) throw Error("the interpreter lacks the symbols of CPython");
    profile_.system_objects.insert(standard_object(profile_.objects[*interpreter_]));
  }

  Profile run() && {
    for (std::uint32_t i = 0; i < owners_.size(); ++i) owner_of(i);
    for (std::uint32_t i = 0; i < owners_.size(); ++i) place(i);
    Profile merged = renamed(
        profile_, [&](const Profile::Function& function, std::string& name, std::string& object) {
          const Owner& owner =
              *owners_[static_cast<std::size_t>(&function - profile_.functions.data())];
          name = owner.name;
          object = owner.object;
        });
    count_calls(merged);
    return filtered(merged, [](const Profile::Function& function) {
      return !function.name.starts_with("PyUnstable_InterpreterFrame_");  // The hook calls these.
    });
  }

 private:
  struct Owner {
    std::string name;
    std::string object;
    /// Null for a C function.
    const PythonCall* python = nullptr;
    bool operator==(const Owner& other) const {
      return name == other.name && object == other.object;
    }
  };

  bool is_ours(const Profile::Function& function) const {
    return profile_.objects[function.object] == frame_hook_name;
  }

  /// Null unless it is a trampoline.
  const PythonCall* call_through(const Profile::Function& function) const {
    std::string_view name = without_context(function.name);
    if (!is_ours(function) || !consume(name, tally::trampoline_prefix)) return nullptr;
    return &calls_.at(static_cast<std::size_t>(parse_integer(name).value_or(-1)));
  }

  /// Code in no known object is a stub through which a shared interpreter calls itself.
  bool is_glue(const Profile::Function& function) const {
    const auto matches = [&](const char* pattern) {
      return glob_match(pattern, without_context(function.name));
    };
    return is_ours(function) ||
           ((function.object == interpreter_ || profile_.objects[function.object].empty()) &&
            std::ranges::any_of(glue_patterns, matches));
  }

  /// Glue belongs to whoever all its callers belong to. Otherwise it stays itself.
  const Owner& owner_of(std::uint32_t index) {
    std::optional<Owner>& owner = owners_[index];
    if (owner) return *owner;
    const Profile::Function& function = profile_.functions[index];
    if (const PythonCall* const call = call_through(function)) {
      return owner.emplace(Owner{call->name, call->module, call});
    }
    const Owner statement{statement_.name, statement_.module, &statement_};
    if (function.name == loop_function) return owner.emplace(statement);
    const std::string name(without_context(function.name));
    owner = Owner{is_unnamed(name) ? std::string(unnamed_code) : name,
                  profile_.objects[function.object]};
    if (!is_glue(function)) return *owner;
    // The statement's own frame began before the count did, and so has no caller.
    std::optional<Owner> common;
    for (const std::uint32_t caller : callers_[index]) {
      if (caller == index) continue;
      const Owner candidate = owner_of(caller);
      if (common && *common != candidate) return *owner;
      common = candidate;
    }
    return owner.emplace(common.value_or(statement));
  }

  /// A Python function was called as often as its trampolines, whatever its glue did.
  void count_calls(Profile& merged) const {
    std::map<std::pair<std::string, std::string>, std::int64_t> calls;
    for (std::size_t i = 0; i < owners_.size(); ++i) {
      const Profile::Function& function = profile_.functions[i];
      if (owners_[i]->python == nullptr) continue;
      calls[{owners_[i]->name, owners_[i]->object}] +=
          call_through(function) != nullptr ? function.calls : 0;
    }
    for (Profile::Function& function : merged.functions) {
      const auto counted = calls.find({function.name, merged.objects[function.object]});
      if (counted != calls.end()) function.calls = counted->second;
    }
  }

  std::uint32_t frame_at(const std::string& path, std::uint32_t line) {
    const auto [known, is_new] = frames_.try_emplace({path, line}, profile_.frames.size());
    if (is_new) profile_.frames.push_back({.file = file_of(path), .line = line, .is_own = true});
    return known->second;
  }

  std::uint32_t file_of(const std::string& path) {
    const auto found = std::ranges::find(profile_.files, path);
    if (found != profile_.files.end()) {
      return static_cast<std::uint32_t>(found - profile_.files.begin());
    }
    profile_.files.push_back(path);
    return static_cast<std::uint32_t>(profile_.files.size() - 1);
  }

  /// The line is known for a call that leads straight to one Python function.
  std::optional<std::uint32_t> calling_line(std::uint32_t callee) const {
    const PythonCall* const call = call_through(profile_.functions[callee]);
    return call != nullptr && call->calling_line != 0 ? std::optional(call->calling_line)
                                                      : std::nullopt;
  }

  void place(std::uint32_t index) {
    Profile::Function& function = profile_.functions[index];
    const PythonCall* const python = owners_[index]->python;
    if (is_ours(function)) {
      function.self = {};
      function.lines.clear();
    }
    if (python != nullptr || is_glue(function) ||
        profile_.system_objects.contains(standard_object(profile_.objects[function.object]))) {
      function.sites.clear();
      function.instructions.clear();
    }
    if (python == nullptr) return;
    std::erase_if(function.callees, [&](const Profile::Call& call) {
      return *owners_[call.callee] == *owners_[index] &&
             call_through(profile_.functions[call.callee]) == nullptr;
    });
    function.file = file_of(python->file);
    const std::uint32_t own_line = python->line_of(function.name);
    function.lines = {{function.file, own_line, function.self}};
    if (python->kind == PythonCall::Kind::standard) profile_.system_objects.insert(python->module);
    if (python->kind != PythonCall::Kind::own) return;

    function.sites = {{.frame = frame_at(python->file, own_line), .cost = function.self}};
    for (const auto& [callee, count, cost] : function.callees) {
      const std::uint32_t line = calling_line(callee).value_or(own_line);
      function.sites.push_back({frame_at(python->file, line), callee, count, cost});
    }
    if (call_through(function) == nullptr) return;
    // These cost nothing, but an edit of any of them is an edit of the function.
    for (std::uint32_t line = python->first_line + 1; line <= python->last_line; ++line) {
      function.sites.push_back({frame_at(python->file, line)});
    }
  }

  Profile profile_;
  const std::vector<PythonCall>& calls_;
  const PythonCall statement_{};
  std::optional<std::uint32_t> interpreter_;
  std::vector<std::vector<std::uint32_t>> callers_;
  std::vector<std::optional<Owner>> owners_;
  std::map<std::pair<std::string, std::uint32_t>, std::uint32_t> frames_;
};

void add_python_sources(Profile& profile, const Job& job) {
  std::vector<Profile::Source> compiled = std::exchange(profile.sources, {});
  add_sources(profile, job.source_texts,
              [](const std::string& path, const std::string& /*object*/) {
                return path.ends_with(".py") ? std::optional(read_if_present(path)) : std::nullopt;
              });
  std::ranges::move(compiled, std::back_inserter(profile.sources));
  std::ranges::sort(profile.sources, {}, &Profile::Source::file);
}

void name_python_functions(CallgrindStats& stats, const Ended& ended) {
  const std::vector<PythonCall> calls = read_calls(ended.status.last("frames"));
  const std::string extensions = ended.status.last("standard_folder") + "/lib-dynload/";
  std::set<std::string> standard_objects;
  for (const CodeFile& file : stats.info.code_files) {
    if (file.path.starts_with(extensions)) standard_objects.insert(standard_object(file.name));
  }
  for (Profile* const profile : {&stats.profile, &stats.baseline_profile}) {
    *profile = Regrouping(std::move(*profile), calls, standard_objects).run();
  }
  add_python_sources(stats.profile, ended.job);
}

class FramesPass final : public ExtraPass {
 public:
  explicit FramesPass(std::filesystem::path hook) : hook_(std::move(hook)) {}

  void prepare_count(Job& job) const override {
    job.recording.by_callers.assign(glue_patterns.begin(), glue_patterns.end());
    job.reading.merges_callers = true;
  }

  void prepare(Job& job) const override {
    job.recording.by_callers.assign(glue_patterns.begin(), glue_patterns.end());
    job.choice.emplace(job.choice.begin(), "frame_hook", hook_);
  }

  void add(std::vector<Benchmark>& benchmarks, const Info& /*known*/, std::vector<Repeat> repeats,
           const Ended& ended) const override {
    std::optional<CallgrindStats>& counts = benchmarks.at(0).counts;
    if (!counts) return;
    CallgrindStats& traced = repeats.at(0).stats;
    name_python_functions(traced, ended);
    traced.info = {};
    counts->python_frames = {std::make_shared<CallgrindStats>(std::move(traced))};
  }

  bool forgive(std::vector<Benchmark>& benchmarks, const std::string& reason) const override {
    if (!benchmarks.at(0).counts) return true;
    benchmarks[0].info.warn(
        WarningCode::missing_symbols,
        "The count stands, but names no Python functions, since the pass that finds them failed: " +
            reason);
    return true;
  }

 private:
  std::filesystem::path hook_;
};

}  // namespace

std::shared_ptr<const ExtraPass> frames_pass(std::filesystem::path hook) {
  return std::make_shared<FramesPass>(std::move(hook));
}

}  // namespace tallygrind::detail
