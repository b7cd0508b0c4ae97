#pragma once

#include <tallygrind/disassembly.hpp>
#include <tallygrind/gate.hpp>
#include <tallygrind/programs.hpp>
#include <tallygrind/report.hpp>
#include <tallygrind/result.hpp>
#include <tallygrind/revisions.hpp>
#include <tallygrind/timer.hpp>
