// A block costs one comparison, and two additions for each of its runs. Only an exit that may lead
// to another function is followed by a call of `arrive`.

#include "collector/tool/instrument.hpp"

#include <optional>

#include "collector/tool/chance.hpp"
#include "collector/tool/settings.hpp"
#include "collector/tool/threads.hpp"
#include "collector/tool/tracing.hpp"

namespace tallygrind::tool {
namespace {

constexpr int in_shadow(std::size_t offset) { return static_cast<int>(sizeof(Registers) + offset); }
constexpr int key_offset = in_shadow(offsetof(Running, key));
constexpr int total_offset = in_shadow(offsetof(Running, total));

IRExpr* constant(Count value) { return IRExpr_Const(IRConst_U64(value)); }

bool goes_straight_on(IRJumpKind kind) {
  return kind == Ijk_Boring || kind == Ijk_Call || kind == Ijk_Ret || kind == Ijk_NoRedir ||
         kind == Ijk_Yield || kind == Ijk_InvalICache || kind == Ijk_FlushDCache;
}

/// `statements` begin with an instruction.
Block& block_of(std::span<IRStmt*> statements) {
  static constinit List<Run> runs;
  static constinit List<std::uint8_t> lengths;
  runs.clear();
  lengths.clear();
  bool begins_run = true;
  for (const IRStmt* const statement : statements) {
    begins_run = begins_run || is_branch(*statement);
    if (statement->tag != Ist_IMark) continue;
    if (std::exchange(begins_run, false)) runs.push({});
    lengths.push(static_cast<std::uint8_t>(statement->Ist.IMark.len));
    runs[runs.size() - 1].end = lengths.size();
  }
  const Addr address = statements[0]->Ist.IMark.addr;
  Block& block = make_lasting(Block{.address = address,
                                    .object = object_at(address),
                                    .run_count = static_cast<std::uint16_t>(runs.size()),
                                    .instruction_count = static_cast<std::uint16_t>(lengths.size()),
                                    .is_entry = is_entry_at(address)},
                              runs.size() * sizeof(Run) + lengths.size());
  VG_(memcpy)(block.runs().data(), runs.begin(), block.runs().size_bytes());
  VG_(memcpy)(block.lengths().data(), lengths.begin(), lengths.size());
  return block;
}

class Instrumenter {
 public:
  Instrumenter(IRSB* original, const Strand& strand)
      : strand_(strand), original_(*original), output_(deepCopyIRSBExceptStmts(original)) {}

  IRSB* run() && {
    std::span statements(original_.stmts, static_cast<std::size_t>(original_.stmts_used));
    // Valgrind's own check for changed code comes first.
    for (; statements[0]->tag != Ist_IMark; statements = statements.subspan(1)) add(statements[0]);
    const Addr address = statements[0]->Ist.IMark.addr;
    const bool is_stub = is_stub_at(address, object_at(address));
    if (!is_stub) block_ = &block_of(statements);
    if (settings.simulates) tracer_.emplace(address, block_, *output_);
    if (is_stub) {
      add_stub(statements);
    } else {
      add_block(statements);
    }
    if (tracer_) tracer_->at_end(original_.next);
    add_shortcut();
    return output_;
  }

 private:
  void add(IRStmt* statement) { addStmtToIRSB(output_, statement); }
  void add_original(IRStmt* statement) {
    if (tracer_) tracer_->before(*statement);
    add(statement);
  }

  IRExpr* computed(IRExpr* expression, IRType type = Ity_I64) {
    const IRTemp temporary = newIRTemp(output_->tyenv, type);
    add(IRStmt_WrTmp(temporary, expression));
    return IRExpr_RdTmp(temporary);
  }
  IRExpr* get(int offset) { return computed(IRExpr_Get(offset, Ity_I64)); }
  IRExpr* load(IRExpr* address) { return computed(IRExpr_Load(Iend_LE, Ity_I64, address)); }
  IRExpr* sum(IRExpr* a, IRExpr* b) { return computed(IRExpr_Binop(Iop_Add64, a, b)); }
  void raise(int offset, IRExpr* amount) { add(IRStmt_Put(offset, sum(get(offset), amount))); }

  /// It leaves the key alone, so that the call seems to arrive at the function itself.
  void add_stub(std::span<IRStmt*> statements) {
    IRExpr* const before = get(stack_pointer_offset);
    bool pushes = false;
    Count cost = 0;
    for (IRStmt* const statement : statements) {
      if (statement->tag == Ist_IMark) ++cost;
      pushes = pushes ||
               (statement->tag == Ist_Put && statement->Ist.Put.offset == stack_pointer_offset);
      add_original(statement);
    }
    const Addr target = target_in_table();
    if (target != 0 && is_stub_at(target, object_at(target))) {
      add_renewal(statements[0]->Ist.IMark.addr);
    }
    raise(in_shadow(offsetof(Running, stub_cost)), constant(cost));
    if (!pushes) return;
    raise(in_shadow(offsetof(Running, stub_bytes)),
          computed(IRExpr_Binop(Iop_Sub64, before, get(stack_pointer_offset))));
  }

  /// For a stub whose function is not bound yet, and so cannot have a shortcut: once it has proved
  /// to be hot, it is translated again.
  void add_renewal(Addr address) {
    constexpr Count hot = 50'000;
    const auto counter = reinterpret_cast<Addr>(&make_lasting(Count{0}));
    IRExpr* const raised = sum(load(constant(counter)), constant(1));
    add(IRStmt_Store(Iend_LE, constant(counter), raised));
    add(IRStmt_Put(offsetof(Registers, guest_CMSTART), constant(address)));
    add(IRStmt_Put(offsetof(Registers, guest_CMLEN), constant(1)));
    add(IRStmt_Exit(computed(IRExpr_Binop(Iop_CmpEQ64, raised, constant(hot)), Ity_I1),
                    Ijk_InvalICache, IRConst_U64(address), original_.offsIP));
  }

  void add_block(std::span<IRStmt*> statements) {
    base_ = sum(get(in_shadow(offsetof(Running, zero))), constant(reinterpret_cast<Addr>(block_)));
    add_arrival();
    const bool watches_positions =
        settings.evaluator != 0 && block_->object == object_at(settings.evaluator);
    bool begins_run = true;
    for (IRStmt* const statement : statements) {
      if (statement->tag == Ist_IMark) {
        if (std::exchange(begins_run, false)) add_run();
        instruction_ = statement->Ist.IMark.addr;
        next_instruction_ = instruction_ + statement->Ist.IMark.len;
      }
      const bool branches = is_branch(*statement);
      const Exit* const exit =
          branches ? exit_to(statement->Ist.Exit.jk, statement->Ist.Exit.dst) : nullptr;
      begins_run = begins_run || branches;
      if (exit != nullptr) add(IRStmt_Put(key_offset, constant(key_of(*exit))));
      add_original(statement);
      if (watches_positions) watch_position(*statement);
      if (IRDirty* const note = note_of_chance(*statement, *block_)) add(IRStmt_Dirty(note));
      if (exit != nullptr) add(IRStmt_Put(key_offset, load(base_)));
    }
    IRExpr* const next = original_.next;
    if (const Exit* const exit =
            exit_to(original_.jumpkind, next->tag == Iex_Const ? next->Iex.Const.con : nullptr)) {
      add(IRStmt_Put(key_offset, constant(key_of(*exit))));
    } else if (next->tag != Iex_Const) {
      // If it leads to another function, the key there will differ anyway.
      add(IRStmt_Put(in_shadow(offsetof(Running, jump)),
                     constant(reinterpret_cast<Addr>(new_exit(Exit::Kind::jump)))));
    }
  }

  /// Valgrind looks up each computed target in a table, but chains a constant one directly. So the
  /// likeliest is tried first.
  void add_shortcut() {
    if (original_.next->tag != Iex_RdTmp || is_deferred() || original_.jumpkind == Ijk_NoRedir) {
      return;
    }
    const Addr likely =
        original_.jumpkind == Ijk_Ret ? strand_.likely_return_address() : target_in_table();
    if (likely == 0) return;
    add(IRStmt_Exit(computed(IRExpr_Binop(Iop_CmpEQ64, original_.next, constant(likely)), Ity_I1),
                    Ijk_Boring, IRConst_U64(likely), original_.offsIP));
  }

  /// Of a jump or call through a fixed place, such as the linker's table. Otherwise 0.
  Addr target_in_table() const {
    if (original_.next->tag != Iex_RdTmp) return 0;
    for (const IRStmt* const statement :
         std::span(original_.stmts, static_cast<std::size_t>(original_.stmts_used))) {
      if (statement->tag != Ist_WrTmp ||
          statement->Ist.WrTmp.tmp != original_.next->Iex.RdTmp.tmp) {
        continue;
      }
      const IRExpr& value = *statement->Ist.WrTmp.data;
      if (value.tag != Iex_Load || value.Iex.Load.addr->tag != Iex_Const) return 0;
      const Addr place = value.Iex.Load.addr->Iex.Const.con->Ico.U64;
      const bool is_readable = VG_(am_is_valid_for_client)(place, sizeof(Addr), VKI_PROT_READ) != 0;
      return is_readable ? *reinterpret_cast<const Addr*>(place) : 0;
    }
    return 0;
  }

  void add_arrival() {
    static_assert(offsetof(Block, key) == 0);
    IRDirty* const call =
        unsafeIRDirty_0_N(0, "arrive", reinterpret_cast<void*>(arrival_for(*block_, strand_)),
                          mkIRExprVec_2(base_, registers_argument()));
    call->guard = computed(IRExpr_Binop(Iop_CmpNE64, get(key_offset), load(base_)), Ity_I1);
    call->nFxState = 2;
    call->fxState[0] = {Ifx_Read, stack_pointer_offset, sizeof(Addr), 0, 0};
    call->fxState[1] = {Ifx_Modify, in_shadow(0), sizeof(Running), 0, 0};
    add(IRStmt_Dirty(call));
  }

  void watch_position(const IRStmt& statement) {
    if (statement.tag == Ist_WrTmp && statement.Ist.WrTmp.data->tag == Iex_Binop) {
      const auto& [operation, base, offset] = statement.Ist.WrTmp.data->Iex.Binop;
      if (operation == Iop_Add64 && offset->tag == Iex_Const &&
          offset->Iex.Const.con->Ico.U64 == settings.position_offset) {
        position_address_ = statement.Ist.WrTmp.tmp;
        evaluated_ = base;
      }
    }
    if (statement.tag != Ist_Store) return;
    const auto& [order, address, data] = statement.Ist.Store;
    const IRType type = typeOfIRExpr(output_->tyenv, data);
    if (address->tag != Iex_RdTmp || address->Iex.RdTmp.tmp != position_address_ ||
        (type != Ity_I32 && type != Ity_I64)) {
      return;
    }
    IRExpr* const position = type == Ity_I64 ? data : computed(IRExpr_Unop(Iop_32Uto64, data));
    IRDirty* const call =
        unsafeIRDirty_0_N(0, "store_position", reinterpret_cast<void*>(store_position),
                          mkIRExprVec_3(evaluated_, position, registers_argument()));
    call->nFxState = 1;
    call->fxState[0] = {Ifx_Read, in_shadow(0), sizeof(Running), 0, 0};
    add(IRStmt_Dirty(call));
  }

  bool is_deferred() const { return !goes_straight_on(original_.jumpkind); }

  void add_run() {
    const Count first = runs_ == 0 ? 0 : block_->runs()[runs_ - 1U].end;
    const Run& run = block_->runs()[runs_++];
    if (is_deferred()) return;
    const auto counter = [&] {
      return sum(base_,
                 constant(reinterpret_cast<Addr>(&run.count) - reinterpret_cast<Addr>(block_)));
    };
    IRExpr* const raised = sum(load(counter()), constant(1));
    add(IRStmt_Store(Iend_LE, counter(), raised));
    raise(total_offset, constant(run.end - first));
  }

  const Exit* new_exit(Exit::Kind kind) const {
    return &make_lasting(Exit{kind, runs_, block_, instruction_, next_instruction_});
  }

  /// Null if it stays within the function, as far as can be known now.
  const Exit* exit_to(IRJumpKind kind, const IRConst* target) const {
    if (is_deferred()) return new_exit(Exit::Kind::deferred);
    if (is_call(kind, instruction_)) return new_exit(Exit::Kind::call);
    if (kind == Ijk_Ret) return new_exit(Exit::Kind::return_);
    if (target == nullptr) return nullptr;
    const Addr address = target->Ico.U64;
    Object* const object = object_at(address);
    const bool leaves =
        object != block_->object || is_stub_at(address, object) ||
        (is_entry_at(address) && &function_at(address, object) != &block_->function());
    return leaves ? new_exit(Exit::Kind::jump) : nullptr;
  }

  const Strand& strand_;
  IRSB& original_;
  IRSB* output_;
  std::optional<Tracer> tracer_;
  Block* block_ = nullptr;
  /// The block's address.
  IRExpr* base_ = nullptr;
  std::uint16_t runs_ = 0;
  Addr instruction_ = 0;
  Addr next_instruction_ = 0;
  /// The latest address that lies as far into something as a position does into its frame.
  IRTemp position_address_ = IRTemp_INVALID;
  IRExpr* evaluated_ = nullptr;
};

}  // namespace

IRSB* instrumented(IRSB* original, ThreadId thread) {
  return Instrumenter(original, strand_of(thread)).run();
}

}  // namespace tallygrind::tool
