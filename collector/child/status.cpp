#include "collector/child/status.hpp"

#include <algorithm>

#include "stats/io/files.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {

ChildStatus& ChildStatus::read(const std::filesystem::path& folder) {
  const std::string text = read_if_present(folder / protocol::status_file);
  for (const std::string_view record : split(text, std::string_view("\0", 1))) {
    records_.emplace_back(record.substr(0, record.find(' ')), record.substr(record.find(' ') + 1));
  }
  return *this;
}

std::vector<std::string> ChildStatus::all(std::string_view key) const {
  std::vector<std::string> values;
  for (const Record& record : records_) {
    if (record.first == key) add_once(values, record.second);
  }
  return values;
}

std::string ChildStatus::last(std::string_view key) const {
  const auto found = std::find_if(records_.rbegin(), records_.rend(),
                                  [&](const Record& record) { return record.first == key; });
  return found == records_.rend() ? "" : found->second;
}

Info ChildStatus::info() const {
  Info info{.bytes = parse_integer(last(protocol::bytes_key)).value_or(0),
            .items = parse_integer(last(protocol::items_key)).value_or(0),
            .context = {{"libc", last(protocol::libc_key)},
                        {"cpu_features", join(all(protocol::features_key), " ")}}};
  for (const std::string& text : all(protocol::warning_key)) info.warn(WarningCode::runtime, text);
  for (const auto& [key, entry] : records_) {
    if (key != protocol::context_key) continue;
    info.context[entry.substr(0, entry.find('='))] = entry.substr(entry.find('=') + 1);
  }
  for (const std::string& entry : all(protocol::module_key)) {
    info.code_files.push_back(
        {entry.substr(0, entry.find('=')), entry.substr(entry.find('=') + 1)});
  }
  if (info.context.contains("gpu_driver")) {
    static const std::string module(trim(read_if_present("/sys/module/nvidia/version")));
    if (!module.empty()) info.context["gpu_driver"].insert(0, module + ", ");
  }
  std::erase_if(info.context, [](const auto& entry) { return entry.second.empty(); });
  if (info.context.contains("libc")) info.context["libc"].insert(0, "glibc ");
  return info;
}

}  // namespace tallygrind::detail
