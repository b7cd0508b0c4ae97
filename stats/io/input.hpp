#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

struct gzFile_s;  // NOLINT(readability-identifier-naming): it is zlib's.

namespace tallygrind::detail {

/// A text file read once from start to end, so pipes work too. It may be compressed with gzip. A
/// UTF-8 byte order mark is skipped, and UTF-16 is refused by name.
class Input {
 public:
  explicit Input(const std::filesystem::path& path);
  Input(std::string name, std::string text);

  const std::string& name() const { return name_; }
  /// The first 64 KiB or more, unconsumed, for telling formats apart.
  std::string_view head() const { return std::string_view(buffer_).substr(start_); }

  /// The next line without LF or CRLF, valid until the next call. False at the end.
  bool next_line(std::string_view& line) {
    const char* end = find_line_end(0);
    if (end == nullptr) end = read_to_line_end();
    if (end == nullptr) return false;
    const char* const begin = buffer_.data() + start_;
    start_ += static_cast<std::size_t>(end - begin) + 1;
    ++line_number_;
    line = std::string_view(begin, end != begin && end[-1] == '\r' ? end - 1 : end);
    return true;
  }
  std::size_t line_number() const { return line_number_; }
  /// Whether the last line read had no line end, as in a file cut short.
  bool line_was_cut() const { return line_was_cut_; }

  /// All that is left. Throws if that is over `limit` bytes.
  std::string rest(std::size_t limit);

 private:
  void check_encoding();
  bool refill();
  const char* find_line_end(std::size_t searched) const {
    const std::size_t from = start_ + searched;
    return std::char_traits<char>::find(buffer_.data() + from, buffer_.size() - from, '\n');
  }
  /// Null at the end of the file.
  const char* read_to_line_end();

  std::string name_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_{nullptr, nullptr};
  std::string buffer_;
  std::size_t start_ = 0;
  std::size_t line_number_ = 0;
  bool line_was_cut_ = false;
};

}  // namespace tallygrind::detail
