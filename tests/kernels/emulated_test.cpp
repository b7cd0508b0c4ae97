#include "stats/io/files.hpp"
#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/cuda.hpp"
#include "tests/support/locations.hpp"

namespace tallygrind::test {
namespace {

/// A study's real device code, and its CPU code, built for the CPU with ASan and UBSan.
class Emulation : public Sandbox {
 public:
  explicit Emulation(const std::string& study)
      : device_code_(source_folder() / "kernels" / study / "gpu.cu") {
    for (const std::string& file :
         Words{"kernels/common/buffer.cpp", "kernels/common/gpu.cu",
               "tests/doubles/emulator/main.cpp", "tests/doubles/emulator/memory.cpp",
               "tests/doubles/emulator/threads.cpp", "kernels/" + study + "/avx2.cpp",
               "kernels/" + study + "/cpu.cpp", "kernels/" + study + "/reference.cpp",
               "kernels/" + study + "/verify.cpp"}) {
      objects_.push_back(std::to_string(objects_.size()) + ".o");
      compile({"-DSTUDY=verify_" + study, "-c", "-x", "c++", source_folder() / file, "-o",
               objects_.back()});
    }
  }

  /// With `from` in the device code replaced by `to`.
  detail::Outcome run(const std::string& from = "\n", const std::string& to = "\n") const {
    const std::string code = detail::read_if_present(device_code_);
    REQUIRE_THAT(code, has(from));
    Words words{write("gpu.cpp", detail::replace_all(code, from, to)), "-o", "verify"};
    detail::append(words, objects_);
    compile(words);
    return detail::run(command({path("verify")}));
  }

 private:
  void compile(const Words& more) const {
    Words words = detail::split_words(
        "g++ -std=c++20 -Og -DKERNELS_HAVE_CUDA -fno-sanitize-recover=all "
        "-fsanitize=address,undefined,float-cast-overflow");
    detail::append(words, {"-I", source_folder(), "-I", source_folder() / "tests/doubles/emulator",
                           "-isystem", cuda_headers()});
    detail::append(words, more);
    must_run(words);
  }

  std::filesystem::path device_code_;
  Words objects_;
};

void require_verified(const detail::Outcome& outcome) {
  CAPTURE(outcome.log);
  REQUIRE(outcome.output == "verified\n");
  REQUIRE(outcome.succeeded());
}

TEST_CASE("the copy kernels run right on the CPU under sanitizers", "[long]") {
  if (lacks_toolkit()) return;
  require_verified(Emulation("copy").run());
}

TEST_CASE("the sum kernels run right on the CPU and not without their barrier") {
  if (lacks_toolkit()) return;
  const Emulation sum("sum");
  require_verified(sum.run());
  CHECK_THAT(sum.run("__syncthreads();", "").log, has("the sum of"));
  CHECK_THAT(sum.run("in_tail < count", "in_tail <= count").log, has("heap-buffer-overflow"));
  CHECK_THAT(sum.run("(input + head)", "(input)").log, has("misaligned"));
}

TEST_CASE("the gather kernels run right on the CPU and not without their check") {
  if (lacks_toolkit()) return;
  const Emulation gather("gather");
  require_verified(gather.run());
  CHECK_THAT(gather.run("index >= task.length", "index > task.length").log,
             has("the index 9 was accepted"));
}

}  // namespace
}  // namespace tallygrind::test
