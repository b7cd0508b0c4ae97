#pragma once

namespace tallygrind::detail {

/// Answers the Python package's requests on standard input and output, until the input ends. Not
/// for direct use: the messages change with the package.
void serve_python_package();

}  // namespace tallygrind::detail
