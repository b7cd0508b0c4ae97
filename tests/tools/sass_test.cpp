#include <algorithm>
#include <array>
#include <tallygrind/error.hpp>

#include "stats/io/files.hpp"
#include "stats/sass/reader.hpp"
#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/cuda.hpp"
#include "tests/support/locations.hpp"

namespace tallygrind::test {
namespace {

Result sass(const Sandbox& sandbox, const Words& arguments) {
  Words words{"tallygrind", "sass", "--arch", "sm_90", "--format", "json"};
  detail::append(words, arguments);
  return parse_result(sandbox.must_run(words));
}

TEST_CASE("sass tells the simple sum from the one with 16-byte loads") {
  if (lacks_disassembler()) return;
  const Sandbox sandbox;
  const Result result =
      sass(sandbox, {source_folder() / "kernels/sum/gpu.cu", "--filter", "*<float>*", "--cxxflags",
                     detail::quote_words({"-I", source_folder()}), "-o", "sum.json"});
  REQUIRE(result.benchmarks.size() == 3);
  CHECK(result.benchmarks[0].info.name ==
        "sm_90/kernels::(anonymous namespace)::sum_simple<float>(float const*, unsigned long, "
        "float*)");
  const CallgrindStats& simple = *result.benchmarks[0].counts;
  const CallgrindStats& vector = *result.benchmarks[2].counts;
  CHECK(simple.total("WidestLoad") == 32);
  CHECK(simple.total("Load128") == 0);
  CHECK(vector.total("WidestLoad") == 128);
  CHECK(vector.total("Load128") >= 4);
  CHECK(vector.total("Shared") >= 32);
  CHECK(vector.total("Spills") == 0);
  CHECK_THAT(sandbox.must_run({"tallygrind", "show", "sum.json", "--details", "--top", "99"}),
             has("LDG.E.128") && has("not speed") && has("Registers") && !has("NOP"));
}

TEST_CASE("moving to asynchronous or bulk copies is no narrowing of accesses") {
  if (lacks_disassembler()) return;
  const Sandbox sandbox;
  const auto build = [&](const std::string& file, const std::string& load,
                         const std::string& store) {
    sandbox.write("k.cu", fmt::format(R"(__global__ void move(float4* to, const float4* from) {{
        __shared__ float4 tile[64]; unsigned s = __cvta_generic_to_shared(tile);
        {}; __syncthreads(); {}; }})",
                                      load, store));
    return *sass(sandbox, {"k.cu", "--filter", "move(*", "-o", file}).benchmarks.at(0).counts;
  };
  const std::string plain_store = "to[threadIdx.x] = tile[63 - threadIdx.x]";
  build("old.json", "tile[threadIdx.x] = from[threadIdx.x]", plain_store);
  const std::string copy = GENERATE(
      "cg.shared.global [%0], [%1], 16",
      "bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 1024, [%0]",
      "bulk.tensor.1d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {0}], [%0]");
  const CallgrindStats moved = build(
      "new.json", "asm volatile(\"cp.async." + copy + R"(;" :: "r"(s), "l"(from)))",
      R"(asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%1], [%0], 1024;" :: "r"(s), "l"(to)))");
  CHECK(moved.total("WidestLoad") == (copy.starts_with("bulk") ? 256 : 128));
  CHECK(moved.total("Store256") == 1);
  CHECK(sandbox.tallygrind({"check", "old.json", "new.json", "--limit", "none"}).succeeded());
}

TEST_CASE("sass takes a family's architecture for an object that was built for it") {
  if (lacks_disassembler()) return;
  const Sandbox sandbox;
  sandbox.write("k.cu", "__global__ void one(int* p) { *p = 1; }");
  for (const std::string built_for : {"sm_100f", "sm_100"}) {
    sandbox.must_run({nvcc(), "-c", "-arch", built_for, "k.cu"});
    CHECK(sandbox.tallygrind({"sass", "k.o", "--arch", "sm_100f"}).succeeded() ==
          (built_for == "sm_100f"));
  }
}

TEST_CASE("a kernel has source lines, and is compared across a change of its template argument") {
  if (lacks_disassembler()) return;
  const Sandbox sandbox;
  for (const int count : {2, 6}) {
    sandbox.write("k.cu", fmt::format(R"({}template <int N> __global__ void fill(volatile int* p) {{
          p[99] = 1;
          for (int i = 0; i < N; ++i) p[i] = 1;
        }}
        template __global__ void fill<{}>(volatile int*);)",
                                      count == 6 ? "\n\n" : "", count));
    sass(sandbox, {"k.cu", "--cxxflags", "-lineinfo", "-o", fmt::format("{}.json", count)});
  }
  const Words compare{"tallygrind", "diff", "2.json", "6.json", "--by", "line", "--format", "csv"};
  CHECK_THAT(sandbox.must_run(compare), has("k.cu:5,,2,6,4") && !has("k.cu:3") && !has("added"));
  CHECK_THAT(sandbox.must_run({"tallygrind", "annotate", "2.json", "6.json"}),
             has("+4") && has("p[i] = 1;"));
}

TEST_CASE(
    "a library's device code is booked to the line that uses it, and a lost wide load is noted") {
  if (lacks_disassembler()) return;
  const Sandbox sandbox;
  sandbox.write("k.cu", R"(#include <cub/block/block_load.cuh>
    __global__ void dot(float* out, const float* a, const float4* b) {
      float v[4];
      cub::BlockLoad<float, 128, 4, cub::HOW>().Load(a, v);
      const float4 w = b[threadIdx.x];
      out[threadIdx.x] = v[0] * w.x + v[1] * w.y + v[2] * w.z + v[3] * w.w;
    })");
  for (const std::string how : {"VECTORIZE", "DIRECT"}) {
    sass(sandbox, {"k.cu", "--filter", "dot(*", "--cxxflags", "-lineinfo -DHOW=BLOCK_LOAD_" + how,
                   "-o", how + ".json"});
  }
  CHECK_THAT(sandbox.must_run({"tallygrind", "diff", "VECTORIZE.json", "DIRECT.json", "--by",
                               "line", "--event", "Load128"}),
             has("k.cu:4") && !has(".cuh") && has("128-bit loads fell from 2 to 1"));
}

const std::string kernel = R"(
  struct alignas(ALIGN) Four { float v[4]; };
  namespace {
  __global__ void __maxnreg__(REGISTERS) mix(const Four* in, float* out, int n) {
    float kept[48];
    for (int i = 0; i < 12; ++i) {
      const Four four = in[i * n + threadIdx.x];
      for (int k = 0; k < 4; ++k) kept[4 * i + k] = four.v[k];
    }
    for (int round = 0; round < n; ++round) {
  #pragma unroll
      for (int i = 0; i < 48; ++i) kept[i] = kept[i] * kept[(i + 7) % 48] + 1;
    }
    for (int i = 0; i < 48; ++i) out[i * n + threadIdx.x] = kept[i];
  }
  }
  int main() { mix<<<1, 1>>>(nullptr, nullptr, 0); }
)";

std::string kernel_with(int alignment, int registers) {
  return fmt::format("#define ALIGN {}\n#define REGISTERS {}\n{}", alignment, registers, kernel);
}

TEST_CASE("the gate fails on a planted spill and on lost wide loads") {
  if (lacks_disassembler()) return;
  const Sandbox sandbox;
  const auto gate = [&](int alignment, int registers, const std::string& more) {
    sass(sandbox, {sandbox.write("mix.cu", kernel_with(alignment, registers)), "-o", "new.json"});
    return sandbox.tallygrind(detail::split_words("check baseline.json new.json " + more));
  };
  REQUIRE(gate(16, 128, "--accept").succeeded());
  CHECK(gate(16, 128, "--limit 0").exit_status == 0);

  const detail::Outcome spilled = gate(16, 32, "--limit none");
  CHECK(spilled.exit_status == 3);
  CHECK_THAT(spilled.output,
             has("Spill loads and stores rose from 0") && has("LDL") && has("not speed"));
  CHECK(gate(16, 32, "--limit Sass=none --limit Spills=none --limit Stack=999").exit_status == 0);

  sandbox.write("lax.toml", "events = { Sass = 'none', Spills = 'none', Stack = 'none' }");
  const auto recheck = [&](const std::string& more) {
    return sandbox.tallygrind(
        detail::split_words("check baseline.json new.json --config lax.toml " + more));
  };
  CHECK(recheck("").exit_status == 0);
  CHECK(recheck("--limit 0").exit_status == 3);

  const detail::Outcome narrowed = gate(4, 128, "--limit none");
  CHECK(narrowed.exit_status == 3);
  CHECK_THAT(narrowed.output, has("Widest load bits fell from 128 to 32") && has("128-bit loads") &&
                                  has("LDG.E.128"));
}

TEST_CASE("the gate fails when some wide loads are split and others remain") {
  if (lacks_disassembler()) return;
  const Sandbox sandbox;
  sandbox.write("two.cu", R"(struct alignas(ALIGN) Four { float v[4]; };
    __global__ void two(const float4* a, const Four* b, float* out) {
      const float4 x = a[threadIdx.x];
      const Four y = b[threadIdx.x];
      *out = x.x * y.v[0] + x.y * y.v[1] + x.z * y.v[2] + x.w * y.v[3];
    })");
  sass(sandbox, {"two.cu", "--cxxflags", "-DALIGN=16", "-o", "wide.json"});
  sass(sandbox, {"two.cu", "--cxxflags", "-DALIGN=4", "-o", "split.json"});
  const auto gate = [&](const std::string& more) {
    return sandbox.tallygrind(detail::split_words("check --limit none " + more));
  };
  CHECK(gate("wide.json split.json").exit_status == 3);
  CHECK_THAT(gate("wide.json split.json").output,
             has("Loads of 128 bits or more fell from 2 to 1"));
  CHECK(gate("wide.json split.json --limit WidestLoad=none").exit_status == 0);
  CHECK(gate("split.json wide.json").exit_status == 0);
}

TEST_CASE("sass says what its figures leave out") {
  if (lacks_disassembler()) return;
  const Sandbox sandbox;
  sandbox.write("a.cu",
                "__device__ __noinline__ int f(int* p) { return *p; }\n__global__ void a(int* p) { "
                "p[1] = f(p); }");
  sandbox.write("b.cu", "__global__ void b(int* p) { *p = 1; }");
  sandbox.must_run({nvcc(), "-arch=sm_90", "-dc", "a.cu"});
  sandbox.must_run({nvcc(), "-arch=compute_90", "-c", "b.cu"});
  sandbox.must_run({"ar", "rcs", "both.a", "a.o", "b.o"});
  CHECK_THAT(sandbox.tallygrind({"sass", "both.a"}).log,
             has("b.o are left out") && has("once linked"));
  CHECK_THAT(sandbox.tallygrind({"sass", sandbox.write("$(touch x).cu", "")}).log,
             has("hands paths to a shell"));
}

TEST_CASE("the specialised copies move their wider type 16 bytes at a time") {
  if (lacks_disassembler()) return;
  const Result result =
      parse_result(Sandbox().must_run({"tallygrind", "sass", kernels_program("copy"), "--filter",
                                       "*copy_pair*", "--format", "json"}));
  CHECK(result.benchmarks.size() >= 100);
  for (const Benchmark& pair : result.benchmarks) {
    CAPTURE(pair.info.name);
    const bool keeps_part_of_int64 =
        std::ranges::any_of(std::array{"char", "short", "int"}, [&](const char* to) {
          return detail::contains(pair.info.name, fmt::format("{}, long>", to));
        });
    CHECK((keeps_part_of_int64 ||
           std::max(pair.counts->total("WidestLoad"), pair.counts->total("WidestStore")) == 128));
    CHECK(pair.counts->total("Spills") == 0);
  }
}

TEST_CASE("sass gives the same figures from every kind of file and any folder") {
  if (lacks_disassembler()) return;
  Sandbox sandbox;
  const Benchmark expected =
      sass(sandbox, {sandbox.write("mix.cu", kernel_with(16, 128))}).benchmarks.at(0);
  sandbox.folder = "an other";
  sandbox.write("an other/moved.cu", kernel_with(16, 128));
  for (const char* kind : {"-cubin", "-c", "-shared", "-link"}) {
    CAPTURE(kind);
    sandbox.must_run({nvcc(), "-arch=sm_90", "-Xcompiler=-fPIC", kind, "moved.cu", "-o", "built"});
    const Result result = sass(sandbox, {"built"});
    REQUIRE(result.benchmarks.size() == 1);
    CHECK(result.benchmarks[0].info.name == expected.info.name);
    CHECK(result.benchmarks[0].counts == expected.counts);
  }
  CHECK(sass(sandbox, {"moved.cu", "--arch", "80"}).benchmarks.size() == 2);
  CHECK_THAT(sandbox.tallygrind({"sass", "built", "--arch", "sm_80"}).log, has("only for sm_90"));
  CHECK_THAT(sandbox.tallygrind({"sass", "built", "--filter", "x"}).log, has("matches no kernel"));
  CHECK_THAT(sandbox.tallygrind({"sass", "/bin/sh"}).log, has("has no kernels"));
  sandbox.must_run({nvcc(), "-arch=compute_90", "-c", "moved.cu"});
  CHECK_THAT(sandbox.tallygrind({"sass", "moved.o"}).log, has("only PTX"));
}

TEST_CASE("a listing is read by opcode and refused if it is cut short") {
  const std::string listing = R"(Resource usage:
 Function _Z1kPf:
  REG:12 STACK:8 SHARED:64 LOCAL:0
	code for sm_90a
		Function : _Z1kPf
        /*0000*/              @!P0 LDG.E.U16 R2, desc[UR4][R2.64] ;  /* 0x0000000402027981 */
                                                                     /* 0x000fe20000000800 */
        /*0010*/                   STL.64 [R1], R2 ;
        /*0020*/                   STG.E.64 desc[UR4][R4.64], R6 ;
        /*0030*/                   EXIT;
        /*0040*/                   NOP;
		..........
)";
  const auto read = [](const std::string& text) {
    detail::Input input("listing", text);
    return detail::read_sass(input);
  };
  const std::vector<Benchmark> kernels = read(listing + listing);
  REQUIRE(kernels.size() == 1);
  CHECK(kernels[0].info.name == "sm_90a/k(float*)");
  for (const auto& [event, figure] : std::map<std::string, Cost>{{"Sass", 4},
                                                                 {"Registers", 12},
                                                                 {"Stack", 8},
                                                                 {"Shared", 64},
                                                                 {"Spills", 1},
                                                                 {"Load16", 1},
                                                                 {"Store64", 1},
                                                                 {"WidestLoad", 16}}) {
    CHECK(kernels[0].counts->total(event) == figure);
  }
  CHECK(read(listing + detail::replace_all(listing, "EXIT", "RET")).at(1).info.name ==
        "sm_90a/k(float*) #2");
  CHECK_THROWS_WITH(read(listing.substr(0, listing.find("NOP") + 4)), has("cut short"));
  CHECK_THROWS_WITH(read(detail::replace_all(listing, "REG:12", "REG:x")), has("line 3"));
}

}  // namespace
}  // namespace tallygrind::test
