#pragma once

#include <memory>
#include <string>
#include <vector>

#include "collector/runner/workload.hpp"

namespace tallygrind::detail {

/// Whether an operand of `run` is for pytest: a folder, a Python file or the id of a test.
bool is_for_pytest(const std::string& operand);

/// The tests below `paths` that take the fixture `benchmark`. The `arguments` go to pytest.
std::unique_ptr<Workload> open_pytest(const std::vector<std::string>& paths,
                                      const std::vector<std::string>& arguments,
                                      const std::string& python);

}  // namespace tallygrind::detail
