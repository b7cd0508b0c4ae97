#pragma once

#include "collector/tool/containers.hpp"
#include "collector/tool/records.hpp"
#include "collector/tool/roles.hpp"

/// Functions come from Valgrind's symbol tables, and so have the names that Callgrind gives them.
namespace tallygrind::tool {

/// The id that a record has in a file, which a forked child must give anew.
struct Written {
  Count id = 0;
  Count file = 0;
};

/// A program or library, at one address.
struct Object {
  const char* path;
  Addr bias;
  Written written{};
};

struct Function {
  const char* name;
  /// Null outside the .text of any file, as for generated code.
  Object* object;
  Addr address;
  /// Otherwise it is named after its address.
  bool has_symbol;
  Role role;
  /// Of a routine: its groups of requests, by tier and then by the class of their size.
  List<tally::Requests*> requests{};
};

/// Null outside the .text of any file.
Object* object_at(Addr address);
/// Whether it is in a procedure linkage table.
bool is_stub_at(Addr address, const Object* object);
bool is_entry_at(Addr address);
/// The one that the address is in or, without a symbol, one that begins there.
Function& function_at(Addr address, Object* object);
/// Whether both are parts of one function, such as `f` and `f.cold`.
bool are_parts_of_one(const Function& first, const Function& second);

}  // namespace tallygrind::tool
