// What does reserve() save?

#include <tallygrind/tallygrind.hpp>

int main() {
  const tallygrind::Timer growing({.stmt = "v.push_back(1);",
                                   .setup = "std::vector<int> v;",
                                   .global_setup = "#include <vector>"});
  const tallygrind::Timer reserved({.stmt = "v.push_back(1);",
                                    .setup = "std::vector<int> v; v.reserve(20'000);",
                                    .global_setup = "#include <vector>"});
  fmt::print("{}\n\n", growing.blocked_autorange());

  const auto before = growing.collect_callgrind({.number = 10'000});
  const auto after = reserved.collect_callgrind({.number = 10'000});
  fmt::print("{}\n\n{}\n", after, after.delta(before));
}
