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
    return {{"CI",
             {{"--ci", "SERVICE", "github, gitlab or none (default: what you use)",
               one_of(service_, services)},
              {"--from", "REPO[@REV]", "Where CI gets tallygrind: OWNER/NAME or a URL", into(from_),
               false,
               "`OWNER/NAME` is on GitHub, for a GitLab job too. `REV` is a branch, a tag or a "
               "whole commit id, and by default `main`."}}}};
  }

  Exit run(const std::vector<std::string>& operands) override {
    require_operands(*this, operands, 0, 0);
    detail::catch_interrupts();
    const detail::Repository repository;
    const Service service = service_.value_or(service_of(repository));
    const Origin origin = find_origin(from_, repository);
    require_reachable(origin, service);
    const Survey survey = survey_project(repository);
    remarks_ = survey.remarks;
    say(survey.benchmarks.empty()
            ? fmt::format("This is a {} project, and no benchmarks were found in it.", survey.kind)
            : fmt::format("This is a {} project, with benchmarks in {}.", survey.kind,
                          detail::join(survey.benchmarks, ", ")));
    if (write_new(detail::project_file_name, project_text(survey)) && survey.benchmarks.empty()) {
      steps_.emplace_back(
          "In tallygrind.toml, set `measure` to your benchmark program, or to a `count` or `exec` "
          "command.");
    }
    if (service == Service::github) write_for_github(repository, survey, origin);
    if (service == Service::gitlab) write_for_gitlab(repository, survey, origin);
    if (service != Service::none && !survey.catch2.empty()) {
      remarks_.push_back(fmt::format("CI needs Catch2 {} for this project.", survey.catch2));
    }
    const bool has_commit = !repository.try_asking({"rev-parse", "--verify", "HEAD"}).empty();
    if (!has_commit) steps_.emplace_back("Make a first commit.");
    steps_.emplace_back("Try the gate on your working tree: tallygrind revs HEAD");
    if (has_commit) steps_.emplace_back("Commit the new files.");
    for (const std::string& remark : remarks_) say(remark);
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

  static Service service_of(const detail::Repository& repository) {
    const bool is_on_gitlab =
        !detail::read_if_present(repository.top() / ".gitlab-ci.yml").empty() ||
        detail::contains(repository.try_asking({"config", "remote.origin.url"}), "gitlab");
    return is_on_gitlab ? Service::gitlab : Service::github;
  }

  void require_reachable(const Origin& origin, Service service) const {
    if (from_.empty() || service == Service::none) return;
    if (service == Service::github && origin.name_on_github().empty()) {
      throw UsageError(
          "--from: a GitHub workflow takes an action only from OWNER/NAME on GitHub. From "
          "elsewhere, add tallygrind as a submodule, and leave --from out.");
    }
    const std::string url = origin.url();
    if (origin.revision.empty() || (!detail::contains(url, ":") && url.find_first_of("$/") != 0)) {
      throw UsageError(
          "--from: expected OWNER/NAME on GitHub or a whole URL, and after any @ a revision.");
    }
  }

  void ask_for_origin(const std::string& file, std::string_view placeholder) {
    steps_.push_back(fmt::format(
        "In {}, replace {} with the repository that you got tallygrind from.", file, placeholder));
  }

  void write_for_github(const detail::Repository& repository, const Survey& survey,
                        const Origin& origin) {
    const std::string file = ".github/workflows/tallygrind.yml";
    const std::string branch = default_branch(repository);
    if (!write_new(repository.top() / file,
                   github_text(survey, origin, repository.prefix(), branch))) {
      return;
    }
    remarks_.push_back(fmt::format("The workflow records pushes to {}.", branch));
    if (!origin.is_known()) ask_for_origin(file, "OWNER/tallygrind");
  }

  void write_for_gitlab(const detail::Repository& repository, const Survey& survey,
                        const Origin& origin) {
    const std::string theirs = detail::read_if_present(repository.top() / ".gitlab-ci.yml");
    const bool is_ours = theirs.empty() || detail::contains(theirs, "TALLYGRIND_SOURCE");
    const std::string file = is_ours ? ".gitlab-ci.yml" : ".gitlab/tallygrind.yml";
    const Pipeline pipeline = read_pipeline(repository.top());
    if (!write_new(repository.top() / file,
                   gitlab_text(survey, origin, repository.prefix(), pipeline))) {
      return;
    }
    if (!is_ours) {
      // A second `include` would take the place of the first.
      steps_.push_back(
          detail::contains("\n" + theirs, "\ninclude:")
              ? fmt::format("Add {} to the list under `include` in .gitlab-ci.yml.", file)
              : fmt::format("Add the line `include: {}` to .gitlab-ci.yml.", file));
    }
    if (pipeline.is_guess) {
      steps_.push_back(
          fmt::format("Check that the `stage` and the `rules` in {} suit the stages and the "
                      "workflow rules of the files that you include from elsewhere.",
                      file));
    }
    if (!origin.is_known()) ask_for_origin(file, "URL_OF_TALLYGRIND");
    if (origin.url().starts_with("git@") || origin.url().starts_with("ssh:")) {
      steps_.push_back(fmt::format(
          "In {}, give the job ssh and a key, or make TALLYGRIND_URL an https address.", file));
    }
  }

  std::optional<Service> service_;
  std::string from_;
  std::vector<std::string> remarks_;
  std::vector<std::string> steps_;
};

}  // namespace

std::unique_ptr<Subcommand> init_command() { return std::make_unique<Init>(); }

}  // namespace tallygrind::cli
