#pragma once

#include "collector/tool/simulation.hpp"

namespace tallygrind::tool {

/// Adds to a block the code that tells `simulate` which way it went and what memory it reached.
class Tracer {
 public:
  /// `block` is null for a stub.
  Tracer(Addr address, const Block* block, IRSB& traced);

  /// Takes each of the statements before it is added.
  void before(const IRStmt& statement);
  void at_end(IRExpr* target);

 private:
  struct Reach {
    /// Null if the statement reaches no memory.
    IRExpr* address = nullptr;
    cycles::Access access{};
    IRExpr* guard = nullptr;
  };

  Reach reach_of(const IRStmt& statement) const;
  bool joins_read(const IRStmt& statement, const Reach& reach);
  IRExpr* computed(IRExpr* expression);
  void add_call(IRExpr* target, IRExpr* guard);

  IRSB& output_;
  Addr address_;
  const Block* block_;
  cycles::Habit& habit_;
  /// Through all that has been seen so far; null if there is none yet.
  Route* route_ = nullptr;
  /// The latest access of the current instruction, if that only reads.
  Reach read_{};
};

/// The others are checks that raise a signal or a warning, as for alignment.
inline bool is_branch(const IRStmt& statement) {
  if (statement.tag != Ist_Exit) return false;
  const IRJumpKind kind = statement.Ist.Exit.jk;
  return kind == Ijk_Boring || kind == Ijk_Call || kind == Ijk_Ret || kind == Ijk_Yield;
}

}  // namespace tallygrind::tool
