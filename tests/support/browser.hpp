#pragma once

#include <string>
#include <tallygrind/result.hpp>

namespace tallygrind::test {

/// Opens `page` in Chromium at `address` and runs `script` there; html_driver.js has its helpers.
std::string browse(const std::string& page, const std::string& script,
                   const std::string& address = "");

/// With a skip, if so.
bool lacks_browser();

std::string gate_page(const Result& before, const Result& after);

}  // namespace tallygrind::test
