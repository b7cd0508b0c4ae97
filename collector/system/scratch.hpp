#pragma once

#include <filesystem>
#include <string>

#include "stats/io/descriptor.hpp"

namespace tallygrind::detail {

/// A private temporary folder, removed with this object. One that a killed process left behind is
/// removed by the next process that makes one.
class Scratch {
 public:
  Scratch() : Scratch("") {}
  /// Its name ends with `wish`, six characters, unless that name is taken.
  explicit Scratch(std::string_view wish);
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  const std::filesystem::path& path() const { return path_; }
  /// The same folder, spelt at one length on every machine.
  std::string padded_path() const;
  /// Callgrind does not notice when it cannot write.
  bool is_full() const;

 private:
  std::filesystem::path path_;
  Descriptor lock_;
};

/// An absolute path with slashes added in front to make it `length` long. The child copies such
/// paths onto its heap and stack, where their length would shift all that follows.
std::string pad_path(const std::filesystem::path& path, std::size_t length);
/// Undoes the padding wherever it appears in a message.
std::string without_padding(std::string text);

}  // namespace tallygrind::detail
