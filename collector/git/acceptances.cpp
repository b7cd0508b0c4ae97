#include "collector/git/acceptances.hpp"

#include <algorithm>
#include <cctype>
#include <set>
#include <unordered_map>

#include "collector/system/scratch.hpp"
#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"

namespace tallygrind::detail {
namespace {

struct LoggedCommit {
  std::string id;
  std::string tree;
  std::int64_t written = 0;
  std::int64_t committed = 0;
  std::vector<std::string> parents{};
  std::string message{};
  /// The values of its trailers.
  std::vector<std::string> accepted{};

  std::string subject() const { return message.substr(0, message.find('\n')); }
};

/// Not git's own trailers: a squashed message has blank lines between commits, or indents them.
std::vector<std::string> accepted_in(std::string_view message) {
  std::vector<std::string> values;
  for (std::string_view line : split_lines(message)) {
    line = trim(line);
    const auto lower = [](unsigned char letter) { return std::tolower(letter); };
    const std::size_t colon = line.find(':');
    if (colon != std::string_view::npos &&
        std::ranges::equal(line.substr(0, colon), accepting_trailer, {}, lower, lower)) {
      values.emplace_back(trim(line.substr(colon + 1)));
    }
  }
  return values;
}

/// Parents before their children.
std::vector<LoggedCommit> read_log(const Repository& repository,
                                   const std::vector<std::string>& choice) {
  std::vector<std::string> words{"log",
                                 "-z",
                                 "--reverse",
                                 "--topo-order",
                                 "--no-show-signature",
                                 "--format=%H %T %at %ct %P%n%B"};
  append(words, choice);
  words.emplace_back("--");
  const std::string log = repository.ask(words);
  std::vector<LoggedCommit> commits;
  for (const std::string_view text : split(log, nul)) {
    const std::vector<std::string_view> fields = split(text.substr(0, text.find('\n')));
    const std::string_view message = text.substr(text.find('\n') + 1);
    commits.push_back({std::string(fields.at(0)),
                       std::string(fields.at(1)),
                       parse_integer(fields.at(2)).value_or(0),
                       parse_integer(fields.at(3)).value_or(0),
                       {fields.begin() + 4, fields.end()},
                       std::string(message),
                       accepted_in(message)});
  }
  return commits;
}

/// Whether `onto` has the changes from `fork` to `commit` already; nothing if that is not clear.
std::optional<bool> has_changes(const Repository& repository, const std::string& onto,
                                const std::string& fork, const std::string& commit) {
  const std::string patch =
      run(repository.git({"diff-tree", "-p", "--binary", fork, commit})).output;
  const Scratch scratch;
  const auto in_index = [&](std::vector<std::string> words) {
    words.insert(words.begin(), {"-c", "core.splitIndex=false", "-c", "apply.whitespace=nowarn"});
    Command command = repository.git(std::move(words), repository.top());
    command.environment["GIT_INDEX_FILE"] = scratch.path() / "index";
    return Repository::feed(std::move(command), patch).succeeded();
  };
  in_index({"read-tree", onto});
  const bool can_be_undone = in_index({"apply", "--cached", "--check", "--reverse"});
  if (can_be_undone == in_index({"apply", "--cached", "--check"})) return std::nullopt;
  return can_be_undone;
}

class AcceptanceFinder {
 public:
  AcceptanceFinder(const Repository& repository, const std::string& base, const std::string& tip)
      : repository_(repository), base_(base), commits_(read_log(repository, {base + ".." + tip})) {
    for (const LoggedCommit& commit : commits_) by_id_[commit.id] = &commit;
    for (const LoggedCommit* at = find(tip); at != nullptr; at = find(first_parent(*at))) {
      line_.push_back(at);
    }
    std::ranges::reverse(line_);
  }

  std::vector<Acceptance> all() && {
    read_earlier();
    std::vector<Acceptance> found;
    for (const LoggedCommit* landing : line_) {
      const std::vector<const LoggedCommit*> accepting = take_accepting(*landing);
      for (const LoggedCommit* commit : accepting) {
        for (const std::string& text : commit->accepted) {
          Acceptance& acceptance =
              found.emplace_back(Comparison::Commit{commit->id, commit->subject()}, text);
          acceptance.landing = landing->id;
          acceptance.is_spent = is_spent(*commit, text, *landing);
        }
      }
      for (const LoggedCommit* commit : accepting) earlier_.push_back(*commit);
    }
    return found;
  }

 private:
  static std::string first_parent(const LoggedCommit& commit) {
    return commit.parents.empty() ? "" : commit.parents[0];
  }
  const LoggedCommit* find(const std::string& id) const {
    const auto found = by_id_.find(id);
    return found == by_id_.end() ? nullptr : found->second;
  }

  /// Only what was committed after an acceptance was written can be a copy of it.
  void read_earlier() {
    std::int64_t first = INT64_MAX;
    for (const LoggedCommit& commit : commits_) {
      if (!commit.accepted.empty()) first = std::min(first, commit.written);
    }
    if (first == INT64_MAX) return;
    earlier_ = read_log(repository_, {fmt::format("--max-age={}", first), "-i",
                                      fmt::format("--grep={}:", accepting_trailer), base_});
  }

  /// Of the commits that `landing` brings in, those with an acceptance.
  std::vector<const LoggedCommit*> take_accepting(const LoggedCommit& landing) {
    std::vector<const LoggedCommit*> accepting;
    for (std::vector<const LoggedCommit*> open{&landing}; !open.empty();) {
      const LoggedCommit* const commit = open.back();
      open.pop_back();
      if (commit == nullptr || !landed_.insert(commit).second) continue;
      if (!commit->accepted.empty()) accepting.push_back(commit);
      for (const std::string& parent : commit->parents) open.push_back(find(parent));
    }
    std::ranges::sort(accepting);  // As they lie in `commits_`.
    return accepting;
  }

  /// A branch that is stacked on another keeps that one's commits after they have been squashed or
  /// rebased into the base.
  bool is_spent(const LoggedCommit& commit, const std::string& text,
                const LoggedCommit& landing) const {
    const bool starts_at_base = first_parent(*line_[0]) == base_;
    const std::string onto = starts_at_base ? first_parent(landing) : base_;
    const std::string fork = starts_at_base && &commit == &landing
                                 ? onto
                                 : repository_.try_asking({"merge-base", onto, commit.id});
    if (fork.empty()) return false;
    if (fork != onto) {
      if (const auto known = has_changes(repository_, onto, fork, commit.id)) return *known;
    }
    const bool is_quoted = std::ranges::any_of(earlier_, [&](const LoggedCommit& other) {
      return other.committed >= commit.written + (fork == onto ? 1 : 0) &&
             std::ranges::count(other.accepted, text) != 0 &&
             contains(other.message, commit.subject()) &&
             // A rebased copy keeps its date, and a squash has changes.
             (other.written == commit.written || other.parents.empty() ||
              other.tree != repository_.tree_of(first_parent(other)));
    });
    // A rebase drops the commits that the base has, but keeps one that was empty to begin with.
    return is_quoted && (fork != onto || commit.tree == repository_.tree_of(first_parent(commit)));
  }

  const Repository& repository_;
  std::string base_;
  std::vector<LoggedCommit> commits_;
  std::unordered_map<std::string_view, const LoggedCommit*> by_id_;
  std::vector<const LoggedCommit*> line_;
  std::set<const LoggedCommit*> landed_;
  /// Those with an acceptance that have come in so far.
  std::vector<LoggedCommit> earlier_;
};

}  // namespace

std::vector<Acceptance> acceptances_between(const Repository& repository, const std::string& base,
                                            const std::string& tip) {
  return AcceptanceFinder(repository, base, tip).all();
}

}  // namespace tallygrind::detail
