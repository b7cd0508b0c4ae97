#pragma once

#include <filesystem>
#include <memory>
#include <tallygrind/info.hpp>

#include "stats/io/descriptor.hpp"

struct Elf;

namespace tallygrind::detail {

/// A program or library. Any other file has no symbols, constants or notes.
class ElfFile {
 public:
  explicit ElfFile(const std::filesystem::path& path);

  /// Whether a symbol that it defines or needs has one of these starts.
  bool has_symbol(std::initializer_list<std::string_view> starts) const;
  /// Whether its read-only data has this C string. Unlike symbols, those survive `strip`.
  bool has_constant(std::string_view text) const;
  /// Whether the measuring library is linked into it.
  bool is_tallygrind() const { return !note("tallygrind", 1).empty(); }

  std::string build_id() const;
  /// What its .comment section names.
  std::string compilers() const;

 private:
  std::string_view section(std::string_view name) const;
  /// Its owner's name and then its contents; empty if there is none.
  std::string note(std::string_view owner, unsigned type) const;

  Descriptor file_;
  std::unique_ptr<Elf, int (*)(Elf*)> elf_;
};

CodeFile describe_code_file(const std::filesystem::path& path);

}  // namespace tallygrind::detail
