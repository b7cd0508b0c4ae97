#pragma once

#include <string>
#include <vector>

std::size_t count_letters(const std::vector<std::string>& words);
std::string join(const std::vector<std::string>& words);
