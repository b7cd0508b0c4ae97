#pragma once

// Valgrind's core, which is all that the tool can call: it has no C or C++ library.
// NOLINTNEXTLINE(bugprone-reserved-identifier): its headers are in C.
#define _Static_assert static_assert
extern "C" {
#include <pub_tool_basics.h>
}
#include <pub_tool_vki.h>  // It has templates.
extern "C" {
#include <pub_tool_aspacemgr.h>
#include <pub_tool_clientstate.h>
#include <pub_tool_debuginfo.h>
#include <pub_tool_gdbserver.h>
#include <pub_tool_guest.h>
#include <pub_tool_libcassert.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_libcfile.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_libcproc.h>
#include <pub_tool_machine.h>
#include <pub_tool_mallocfree.h>
#include <pub_tool_options.h>
#include <pub_tool_seqmatch.h>
#include <pub_tool_threadstate.h>
#include <pub_tool_tooliface.h>
#include <pub_tool_transtab.h>
#include <pub_tool_vkiscnums.h>
#include <pub_tool_xarray.h>
}
