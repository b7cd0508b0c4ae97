#pragma once

#include <tallygrind/gate.hpp>
#include <tallygrind/report.hpp>
#include <tallygrind/result.hpp>
#include <tallygrind/timer.hpp>
