#include "tools/cli/snippet_options.hpp"

#include "tools/cli/measuring.hpp"
#include "tools/cli/values.hpp"

namespace tallygrind::cli {

OptionGroup snippet_options(TimerOptions& timer) {
  return {
      "Snippet",
      {{"--setup", "CODE", "Runs once before the loop; not measured", appending(timer.setup, "\n"),
        true,
        "Declare variables here. Their destructors never run, so a thread that the setup starts "
        "need not be joined."},
       {"--global-setup", "CODE", "Includes, types and functions",
        appending(timer.global_setup, "\n"), true,
        "It goes at file scope. `#include \"x.h\"` searches the snippet file's folder and the "
        "current one.\n"
        "If a snippet is slow to compile and you come back with another statement, its global "
        "setup is precompiled. This makes the first edit slower and every later one faster, and "
        "the count is the same. With libtorch and g++ it takes about 600 MB of the cache, and g++ "
        "then stops at the first error. It is not done for CUDA, or with `-include` among the "
        "flags or `#pragma` in the global setup."},
       {"--file", "FILE", "Read the snippet from a file", into(timer.file), false,
        "The global setup comes first. The lines `// tallygrind: setup` and `// tallygrind: "
        "statement` start the other parts; in Python they begin with `#`. In a file without them, "
        "the leading `#include` lines are the global setup and the rest is the statement."},
       {"--lang", "LANG", "c++ (default), c, cuda or python",
        one_of<Language>(timer.lang, {{"c++", Language::cpp},
                                      {"c", Language::c},
                                      {"cuda", Language::cuda},
                                      {"python", Language::python}}),
        false, "A `--file` that ends in `.c`, `.cu` or `.py` needs none."},
       {"--cxx", "COMPILER", "Default: g++, gcc or nvcc, or else clang", into(timer.cxx), false,
        "The variable `CXX` is ignored, so that it cannot change a count."},
       {"--cxxflags", "FLAGS", "Follow the default -O2 -std=gnu++20",
        appending(timer.cxxflags, " "), true,
        "They come after `-O2 -std=gnu++20 -pthread -gdwarf-4 -g1`, or for nvcc `-O2 -std=c++20 "
        "-arch=native`, and so override those. Flags are split into words as a shell would split "
        "them, but nothing is expanded."},
       {"--ldflags", "FLAGS", "Libraries, objects and source files to link",
        appending(timer.ldflags, " "), true,
        "When the snippet runs, it finds shared libraries where the flags found them, and then "
        "through your `LD_LIBRARY_PATH`; `--env LD_LIBRARY_PATH=...` comes before both."},
       {"--no-cache", "", "Build afresh, and cache nothing", setting(timer.use_cache, false), false,
        "Otherwise a snippet is compiled again only if its text, the flags, the compiler, the "
        "current folder or any header that it could read has changed, and a rebuilt library costs "
        "only a link. The cache cannot see files read by `.incbin`, members of thin archives, or "
        "variables that a compiler wrapper reads.\n"
        "The cache is in `~/.cache/tallygrind`, or in `XDG_CACHE_HOME` or `TALLYGRIND_CACHE_DIR` "
        "if one is set. When it outgrows `TALLYGRIND_CACHE_MB` (by default 1024), the builds that "
        "were used longest ago are dropped. Any number of runs can share it."},
       {"--python", "PATH", "The interpreter or virtual environment", into(timer.python), false,
        "The default is `python3`, and nothing has to be installed in it. The statement finds "
        "modules in the current folder and in that environment. It does not inherit your "
        "`PYTHONPATH`, so pass that with `--env`."},
       {"--load", "LIB", "Measure a function of this shared library", into(timer.load), false,
        "Nothing is compiled then."},
       {"--symbol", "NAME", "That function, a void f()", into(timer.symbol), false,
        "A C++ name such as `ns::f` works too."},
       {"--name", "NAME", "The benchmark's name in the result", into(timer.name)},
       {"--param", "K=V", "A parameter, for the name and for --pivot",
        [&timer](const std::string& text) { timer.parameters.push_back(name_and_value(text)); },
        true, "After `merge` has joined several such results, `--pivot` lays them out as a table."},
       {"--bytes", "N", "Read and written in one run, for bandwidth", into(timer.bytes), false,
        "On a GPU the report also gives its share of the card's peak."}}};
}

}  // namespace tallygrind::cli
