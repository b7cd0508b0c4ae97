#pragma once

// All that a suite includes. Link it with tallygrind::main; docs/suites.md has examples.

#include <tallygrind/loop.h>

#include <tallygrind/grid.hpp>
#include <tallygrind/keep.hpp>

namespace tallygrind {

// These are compiled with the user's flags, in each file that has benchmarks, so that the baseline
// is the very loop that the body gets. The collector knows them by the namespace's name.
namespace measuring {

template <typename Body>
[[gnu::noinline]] static void loop(Body& body) {
  TALLYGRIND_LOOP_BEGIN
  body();
  TALLYGRIND_LOOP_END
}

template <typename Make, typename Body>
[[gnu::noinline]] static void loop(Make& make, Body& body) {
  tallygrind_pause_between();
  TALLYGRIND_LOOP_BEGIN
  auto input = make();
  keep(input);
  tallygrind_resume();
  body(input);
  tallygrind_pause();
  TALLYGRIND_LOOP_END
}

/// A type for each body, so that its code is not shared with a file that has other flags.
template <typename Body>
struct Nothing {
  void operator()() const {}
  void operator()(int& /*input*/) const {}
};

}  // namespace measuring

/// What a benchmark's function is given. Everything outside `measure` is setup, and is not
/// measured.
class State : public Parameters {
 public:
  explicit State(const Parameters& parameters) : Parameters(parameters) {}

  template <typename Body>
  void measure(Body body) const {
    measuring::Nothing<Body> nothing;
    measuring::loop(nothing);
    measuring::loop(body);
  }

  /// Each iteration runs `body` on a new result of `make`. Making and destroying it are not
  /// measured.
  template <typename Make, typename Body>
  void measure(Make make, Body body) const {
    measuring::Nothing<Body> nothing;
    auto make_nothing = [] { return 0; };
    measuring::loop(make_nothing, nothing);
    measuring::loop(make, body);
  }

  /// What one iteration processes.
  void set_bytes(std::uint64_t bytes) const;
  void set_items(std::uint64_t items) const;

  /// Ends the case as skipped, by throwing.
  [[noreturn]] void skip(const std::string& reason) const;
};

namespace detail {

struct Build {
  const char* compiler;
  bool optimised;
};

// One for each file, since each has its own flags.
#ifdef __clang__
#define TALLYGRIND_COMPILER __VERSION__
#else
#define TALLYGRIND_COMPILER "g++ " __VERSION__
#endif
#ifdef __OPTIMIZE__
constexpr Build this_build{TALLYGRIND_COMPILER, true};
#else
constexpr Build this_build{TALLYGRIND_COMPILER, false};
#endif

}  // namespace detail

class Suite {
 public:
  using Function = std::function<void(State&)>;

  /// Adds a case for each of the grid's, named "name/M=8/device=cpu".
  virtual void add(const std::string& name, const Grid& grid, const Function& function) = 0;
  void add(const std::string& name, const Function& function) { add(name, Grid(), function); }

 protected:
  ~Suite() = default;
};

namespace detail {

/// `fill` runs once `main` has started.
bool register_cases(void (*fill)(Suite&), Build build);

}  // namespace detail
}  // namespace tallygrind

#define TALLYGRIND_JOIN_EXPANDED(a, b) a##b
#define TALLYGRIND_JOIN(a, b) TALLYGRIND_JOIN_EXPANDED(a, b)
#define TALLYGRIND_SUITE_NAMED(fill, suite)                                         \
  static void fill(::tallygrind::Suite&);                                           \
  [[maybe_unused]] static const bool TALLYGRIND_JOIN(fill, _registered) =           \
      ::tallygrind::detail::register_cases(fill, ::tallygrind::detail::this_build); \
  static void fill(::tallygrind::Suite& suite) /* NOLINT(bugprone-macro-parentheses) */

/// Starts a function that adds cases to `suite`. A program may have any number.
#define TALLYGRIND_SUITE(suite) \
  TALLYGRIND_SUITE_NAMED(TALLYGRIND_JOIN(tallygrind_fill_, __LINE__), suite)

/// Starts the function of one benchmark, which gets `state`. A grid may follow the name.
#define TALLYGRIND_BENCHMARK(...) TALLYGRIND_BENCHMARK_WITH(__VA_ARGS__, ::tallygrind::Grid())
#define TALLYGRIND_BENCHMARK_WITH(name, ...)                                                  \
  static void benchmark_##name(::tallygrind::State&);                                         \
  TALLYGRIND_SUITE_NAMED(tallygrind_fill_##name, suite) {                                     \
    suite.add(#name, std::vector<::tallygrind::Grid>{__VA_ARGS__}.front(), benchmark_##name); \
  }                                                                                           \
  static void benchmark_##name(::tallygrind::State& state)
