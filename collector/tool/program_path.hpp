#pragma once

namespace tallygrind::tool {

/// Makes /proc/self/exe name the file that is running. Valgrind 3.27 resolves a relative symbolic
/// link from the current folder, so a program behind one would not find its libraries.
void correct_program_path();

}  // namespace tallygrind::tool
