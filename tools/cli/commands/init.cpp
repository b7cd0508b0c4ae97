#include "collector/system/interrupt.hpp"
#include "stats/gate/project.hpp"
#include "stats/io/files.hpp"
#include "stats/text/printable.hpp"
#include "stats/text/strings.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/init/files.hpp"
#include "tools/cli/values.hpp"

namespace tallygrind::cli {
namespace {

namespace fs = std::filesystem;

class Init : public Subcommand {
 public:
  Help help() const override {
    return {
        "init", "",
        "Set up the project in this folder for a gate in CI.\nIt finds the benchmarks of a CMake, "
        "Make or pytest project, and writes tallygrind.toml and a CI file. It overwrites nothing.",
        "tallygrind init --ci github --from OWNER/tallygrind@main"};
  }

  std::vector<OptionGroup> options() override {
    const Choices<Service> services{
        {"github", Service::github}, {"gitlab", Service::gitlab}, {"none", Service::none}};
    return {
        {"CI",
         {{"--ci", "SERVICE", "github, gitlab or none (default: what you use)",
           one_of(service_, services)},
          {"--from", "REPO[@REV]", "Where CI gets tallygrind: OWNER/NAME or a URL", into(from_)}}}};
  }

  Exit run(const std::vector<std::string>& operands) override {
    require_operands(*this, operands, 0, 0);
    detail::catch_interrupts();
    const detail::Repository repository;
    const Survey survey = survey_project(repository);
    say(survey.benchmarks.empty()
            ? fmt::format("This is a {} project, and no benchmarks were found in it.", survey.kind)
            : fmt::format("This is a {} project, with benchmarks in {}.", survey.kind,
                          detail::join(survey.benchmarks, ", ")));
    if (write_new(detail::project_file_name, project_text(survey)) && survey.benchmarks.empty()) {
      steps_.emplace_back(
          "In tallygrind.toml, set `measure` to your benchmark program, or to a `count` or `exec` "
          "command.");
    }
    write_ci_file(repository, survey);
    steps_.emplace_back("Try the gate on your last commit: tallygrind revs HEAD~1 HEAD");
    steps_.emplace_back("Commit the new files.");
    for (const std::string& remark : survey.remarks) say(remark);
    print("\nNext:\n");
    for (std::size_t i = 0; i < steps_.size(); ++i) {
      print(detail::wrapped(fmt::format("  {}. ", i + 1), detail::printable(steps_[i]), 5,
                            output_width()));
    }
    return Exit::fine;
  }

 private:
  enum class Service : char { github, gitlab, none };

  static void say(const std::string& sentence) {
    print(detail::wrapped("", detail::printable(sentence), 2, output_width()));
  }

  /// Of several kinds, the first that has benchmarks.
  static Survey survey_project(const detail::Repository& repository) {
    Progress progress;
    progress.show("looking for benchmarks");
    const std::vector<std::string> files = own_files(repository);
    std::optional<Survey> first;
    for (const auto look : {survey_cmake, survey_make, survey_pytest}) {
      std::optional<Survey> survey = look(files);
      if (survey && !survey->benchmarks.empty()) return *survey;
      if (!first) first = std::move(survey);
    }
    if (first) return *first;
    throw Error(
        "this folder has no CMakeLists.txt, Makefile or pytest benchmarks. Run init at the "
        "top of your project, or write tallygrind.toml by hand.");
  }

  static bool write_new(const fs::path& path, const std::string& text) {
    const std::string shown = fs::absolute(path).lexically_proximate(fs::current_path());
    if (fs::exists(fs::symlink_status(path))) {
      say(fmt::format("Kept {}, which is there already.", shown));
      return false;
    }
    fs::create_directories(fs::absolute(path).parent_path());
    detail::replace_file(path, text);
    say(fmt::format("Wrote {}.", shown));
    return true;
  }

  Origin find_origin(const detail::Repository& repository) const {
    Origin origin{.repository = from_};
    // An address for ssh has an "@" too, before its ":".
    const std::size_t at = from_.rfind('@');
    if (at != std::string::npos && at > from_.find('/') &&
        !detail::contains(from_.substr(at), ":") && !detail::contains(from_.substr(at), ".git")) {
      origin = {.repository = from_.substr(0, at), .revision = from_.substr(at + 1)};
    }
    const std::string paths = repository.try_asking(
        {"config", "--file", ".gitmodules", "--get-regexp", R"(\.path$)"}, repository.top());
    for (const std::string_view line : detail::split(paths, "\n")) {
      const std::string path(line.substr(line.find(".path ") + 6));
      if (from_.empty() && fs::path(path).filename() == "tallygrind") origin.submodule = path;
    }
    return origin;
  }

  void write_ci_file(const detail::Repository& repository, const Survey& survey) {
    const fs::path top = repository.top();
    const std::string pipeline = detail::read_if_present(top / ".gitlab-ci.yml");
    const bool is_on_gitlab =
        !pipeline.empty() ||
        detail::contains(repository.try_asking({"config", "remote.origin.url"}), "gitlab");
    const Service service = service_.value_or(is_on_gitlab ? Service::gitlab : Service::github);
    if (service == Service::none) return;
    const Origin origin = find_origin(repository);
    const bool is_github = service == Service::github;
    std::string file = ".github/workflows/tallygrind.yml";
    if (!is_github) {
      const bool is_ours = pipeline.empty() || detail::contains(pipeline, "TALLYGRIND_SOURCE");
      file = is_ours ? ".gitlab-ci.yml" : ".gitlab/tallygrind.yml";
    }
    if (!write_new(top / file,
                   (is_github ? github_text : gitlab_text)(survey, origin, repository.prefix()))) {
      return;
    }
    if (file.starts_with(".gitlab/")) {
      steps_.push_back(fmt::format("Add the line `include: {}` to .gitlab-ci.yml.", file));
    }
    if (origin.is_known()) return;
    steps_.push_back(
        fmt::format("In {}, replace {} with the repository that you got tallygrind from.", file,
                    is_github ? "OWNER/tallygrind" : "URL_OF_TALLYGRIND"));
  }

  std::optional<Service> service_;
  std::string from_;
  std::vector<std::string> steps_;
};

}  // namespace

std::unique_ptr<Subcommand> init_command() { return std::make_unique<Init>(); }

}  // namespace tallygrind::cli
