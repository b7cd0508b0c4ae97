#include "stats/io/input.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <tallygrind/error.hpp>
#include <utility>

#include "stats/io/descriptor.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

constexpr std::size_t block_size = std::size_t{64} << 10;
constexpr std::size_t longest_line = std::size_t{16} << 20;

}  // namespace

Input::Input(const std::filesystem::path& path)
    : name_(path.string()), file_(::gzopen(path.c_str(), "rbe"), ::gzclose) {
  if (!file_) throw Error(fmt::format("cannot read {}: {}", name_, errno_text()));
  while (buffer_.size() < block_size && refill()) {
  }
  check_encoding();
}

Input::Input(std::string name, std::string text)
    : name_(std::move(name)), buffer_(std::move(text)) {
  check_encoding();
}

void Input::check_encoding() {
  if (buffer_.starts_with("\xEF\xBB\xBF")) start_ = 3;
  if (buffer_.starts_with("\xFF\xFE") || buffer_.starts_with("\xFE\xFF")) {
    throw Error(
        fmt::format("{} is UTF-16 text. Save it as UTF-8 (iconv -f utf-16 -t utf-8).", name_));
  }
  if (contains(head().substr(0, 512), std::string_view("\0", 1))) {
    throw Error(fmt::format("{} is a binary file, where text was expected.", name_));
  }
  if (contains(trim(head()), "\r") && !contains(head(), "\n") && !trim(head()).starts_with('{')) {
    throw Error(fmt::format("{} ends its lines with CR alone. Save it with LF or CRLF.", name_));
  }
}

bool Input::refill() {
  if (!file_) return false;
  buffer_.erase(0, std::exchange(start_, 0));
  const std::size_t kept = buffer_.size();
  buffer_.resize(kept + block_size);
  const int got = ::gzread(file_.get(), &buffer_[kept], block_size);
  int status = Z_OK;
  const std::string_view problem = ::gzerror(file_.get(), &status);
  if (status != Z_OK) throw Error(fmt::format("cannot read {}", problem));
  buffer_.resize(kept + static_cast<std::size_t>(got));
  if (got == 0) file_.reset();
  return got > 0;
}

const char* Input::read_to_line_end() {
  while (true) {
    const std::size_t searched = head().size();
    if (searched > longest_line) {
      throw Error(
          fmt::format("{}:{}: the line is over the limit of 16 MiB.", name_, line_number_ + 1));
    }
    if (!refill()) {
      if (searched == 0) return nullptr;
      buffer_ += '\n';
      line_was_cut_ = true;
    }
    if (const char* const end = find_line_end(searched)) return end;
  }
}

std::string Input::rest(std::size_t limit) {
  std::error_code unknown;
  std::uintmax_t announced = file_ ? std::filesystem::file_size(name_, unknown) : 0;
  if (unknown) announced = 0;
  if (announced <= limit) buffer_.reserve(announced + block_size);
  while (announced <= limit && buffer_.size() <= limit && refill()) {
  }
  if (std::max<std::uintmax_t>(announced, buffer_.size()) > limit) {
    throw Error(fmt::format("{} is over the size limit of {} MiB.", name_, limit >> 20U));
  }
  buffer_.erase(0, std::exchange(start_, 0));
  return std::exchange(buffer_, {});
}

}  // namespace tallygrind::detail
