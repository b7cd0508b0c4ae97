#include "tools/cli/init/origin.hpp"

#include <algorithm>

#include "stats/text/strings.hpp"

namespace tallygrind::cli {

std::string Origin::name_on_github() const {
  std::string_view name = repository;
  for (const char* host :
       {"https://github.com/", "github.com/", "git@github.com:", "ssh://git@github.com/"}) {
    detail::consume(name, host);
  }
  if (name.ends_with('/')) name.remove_suffix(1);
  if (name.ends_with(".git")) name.remove_suffix(4);
  const bool is_name = std::ranges::count(name, '/') == 1 &&
                       name.find_first_of(":.") > name.find('/') && !name.starts_with('/');
  return is_name ? std::string(name) : "";
}

std::string Origin::url() const {
  const std::string name = name_on_github();
  return name.empty() ? repository : "https://github.com/" + name + ".git";
}

Origin find_origin(const std::string& from, const detail::Repository& repository) {
  Origin origin{.repository = from};
  // An "@" before the path belongs to a user's name.
  const std::size_t scheme = from.find("://");
  const std::size_t path =
      scheme == std::string::npos ? from.find_first_of(":/") : from.find('/', scheme + 3);
  if (const std::size_t at = from.find('@', path); at != std::string::npos) {
    origin = {.repository = from.substr(0, at), .revision = from.substr(at + 1)};
  }
  const std::string paths = repository.try_asking(
      {"config", "--file", ".gitmodules", "--get-regexp", R"(\.path$)"}, repository.top());
  for (const std::string_view line : detail::split(paths, "\n")) {
    const std::string folder(line.substr(line.find(".path ") + 6));
    if (from.empty() && detail::file_name(folder) == "tallygrind") origin.submodule = folder;
  }
  return origin;
}

std::string default_branch(const detail::Repository& repository) {
  const std::string remotes = "refs/remotes/origin/";
  const std::string noted = repository.try_asking({"symbolic-ref", remotes + "HEAD"});
  if (noted.starts_with(remotes)) return noted.substr(remotes.size());

  // Only a clone notes it, and not the repository that was first pushed.
  detail::Command asking = repository.git({"ls-remote", "--symref", "origin", "HEAD"});
  asking.timeout_s = 10;
  const std::string answer = detail::run(asking).output;
  if (std::string_view line = answer; detail::consume(line, "ref: refs/heads/")) {
    return std::string(line.substr(0, line.find('\t')));
  }

  for (const std::string& place : {remotes, std::string("refs/heads/")}) {
    for (const char* name : {"main", "master", "trunk", "develop"}) {
      if (!repository.try_asking({"show-ref", "--verify", place + name}).empty()) return name;
    }
  }
  const std::string current = repository.try_asking({"symbolic-ref", "--short", "HEAD"});
  return current.empty() ? "main" : current;
}

}  // namespace tallygrind::cli
