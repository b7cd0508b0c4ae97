#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <tallygrind/info.hpp>

#include "stats/io/descriptor.hpp"

struct Elf;

namespace tallygrind::detail {

/// A program or library. Any other file has no symbols, constants or notes.
class ElfFile {
 public:
  explicit ElfFile(const std::filesystem::path& path);

  /// `name` lasts as long as this object.
  struct Symbol {
    std::string_view name;
    std::uint64_t address = 0;
    std::uint64_t size = 0;
    bool is_defined = false;
    bool is_function = false;
  };

  /// Of those that it defines or needs.
  std::vector<Symbol> symbols(const std::function<bool(std::string_view)>& is_wanted) const;
  /// Whether the name of one has any of these starts.
  bool has_symbol(std::initializer_list<std::string_view> starts) const;
  /// Whether it names a library to load whose name has this start.
  bool needs_library(std::string_view start) const;
  /// The program that loads its libraries. A static one has none.
  std::filesystem::path loader() const;
  /// Whether its read-only data has this C string. Unlike symbols, those survive `strip`.
  bool has_constant(std::string_view text) const;
  bool has_section(std::string_view name) const { return !section(name).empty(); }
  /// Whether the measuring library is linked into it.
  bool is_tallygrind() const { return !note("tallygrind", 1).empty(); }

  /// Such as EM_X86_64. It is 0 for a file of any other kind.
  unsigned machine() const;
  std::string build_id() const;
  /// What its .comment section names.
  std::string compilers() const;
  /// The bytes that are loaded from `address` to the end of their segment; empty if none are.
  std::string_view bytes_at(std::uint64_t address) const;

  /// Of the function at `address`, by the unwinding table, which even a stripped file has.
  std::optional<std::uint64_t> function_start(std::uint64_t address) const;
  /// For libelf and libdw. Null if the file cannot be read.
  Elf* handle() const { return elf_.get(); }

 private:
  std::string_view section(std::string_view name) const;
  /// Its owner's name and then its contents; empty if there is none.
  std::string note(std::string_view owner, unsigned type) const;

  Descriptor file_;
  mutable std::optional<std::vector<std::uint64_t>> function_starts_;
  std::unique_ptr<Elf, int (*)(Elf*)> elf_;
};

CodeFile describe_code_file(const std::filesystem::path& path);

}  // namespace tallygrind::detail
