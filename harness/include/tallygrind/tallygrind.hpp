#pragma once

#include <tallygrind/report.hpp>
#include <tallygrind/result.hpp>
#include <tallygrind/timer.hpp>
