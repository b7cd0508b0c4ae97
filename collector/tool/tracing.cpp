#include "collector/tool/tracing.hpp"

#include "collector/tool/processor.hpp"

namespace tallygrind::tool {
namespace {

/// Of the block that is being translated.
constinit List<cycles::Step> steps;
constinit List<cycles::Access> accesses;

template <typename Item>
std::span<Item> lasting_copy(const List<Item>& items) {
  if (items.size() == 0) return {};
  void* const copy = VG_(perm_malloc)(items.size() * sizeof(Item), sizeof(void*));
  VG_(memcpy)(copy, items.begin(), items.size() * sizeof(Item));
  return {static_cast<Item*>(copy), items.size()};
}

/// With the offset within the function; empty if there is no symbol.
const char* name_at(Addr address) {
  const char* name = nullptr;
  return VG_(get_fnname_w_offset)(VG_(current_DiEpoch)(), address, &name) != 0 ? name : "";
}

Count identity_of(Addr address, bool is_stub) {
  if (is_stub) return 0;
  if (const char* const name = name_at(address); *name != '\0') return hash_of_text(name);
  const Object* const object = object_at(address);
  return mixed(0, address - (object == nullptr ? 0 : object->bias));
}

cycles::Operation operation_at(Addr address) {
  const auto* const bytes = reinterpret_cast<const std::uint8_t*>(address);
  cycles::Operation operation =
      is_arm64 ? cycles::decode_arm64(bytes) : cycles::decode_x86_64(bytes);
  if (operation.kind != cycles::Kind::system_call) return operation;
  const char* const name = name_at(address);
  if (VG_(strstr)(name, "clock_gettime") != nullptr ||
      VG_(strstr)(name, "gettimeofday") != nullptr) {
    operation.kind = cycles::Kind::clock_reading;
  }
  return operation;
}

}  // namespace

Tracer::Tracer(Addr address, const Block* block, IRSB& traced)
    : output_(traced), address_(address), block_(block), habit_(make_lasting(cycles::Habit())) {
  steps.clear();
  accesses.clear();
}

Tracer::Reach Tracer::reach_of(const IRStmt& statement) const {
  const auto access = [](int bytes, bool reads, bool writes) {
    return cycles::Access{
        static_cast<std::uint8_t>(std::min<int>(bytes, cycles::table::line_bytes)), reads, writes};
  };
  const auto size_of = [&](const IRExpr* data) {
    return sizeofIRType(typeOfIRExpr(output_.tyenv, data));
  };
  const auto& details = statement.Ist;
  switch (statement.tag) {
    case Ist_WrTmp:
      if (details.WrTmp.data->tag != Iex_Load) return {};
      return {details.WrTmp.data->Iex.Load.addr, access(size_of(details.WrTmp.data), true, false)};
    case Ist_Store:
      return {details.Store.addr, access(size_of(details.Store.data), false, true)};
    case Ist_LoadG: {
      const IRLoadG& load = *details.LoadG.details;
      IRType widened = Ity_INVALID;
      IRType loaded = Ity_INVALID;
      typeOfIRLoadGOp(load.cvt, &widened, &loaded);
      return {load.addr, access(sizeofIRType(loaded), true, false), load.guard};
    }
    case Ist_StoreG: {
      const IRStoreG& store = *details.StoreG.details;
      return {store.addr, access(size_of(store.data), false, true), store.guard};
    }
    case Ist_CAS: {
      const IRCAS& swap = *details.CAS.details;
      return {swap.addr,
              access(size_of(swap.dataLo) * (swap.dataHi == nullptr ? 1 : 2), true, true)};
    }
    case Ist_LLSC: {
      const IRExpr* const data = details.LLSC.storedata;
      const int bytes = data != nullptr
                            ? size_of(data)
                            : sizeofIRType(typeOfIRTemp(output_.tyenv, details.LLSC.result));
      return {details.LLSC.addr, access(bytes, data == nullptr, data != nullptr)};
    }
    case Ist_Dirty: {
      const IRDirty& call = *details.Dirty.details;
      if (call.mFx == Ifx_None) return {};
      return {call.mAddr, access(call.mSize, call.mFx != Ifx_Write, call.mFx != Ifx_Read)};
    }
    default:
      return {};
  }
}

/// As in Callgrind, a write of the bytes that were just read is one access with that.
bool Tracer::joins_read(const IRStmt& statement, const Reach& reach) {
  if (statement.tag == Ist_IMark || statement.tag == Ist_Exit) read_ = {};
  if (reach.address == nullptr) return false;
  const Reach read =
      std::exchange(read_, reach.access.writes || reach.guard != nullptr ? Reach() : reach);
  return read.address != nullptr && !reach.access.reads && reach.guard == nullptr &&
         read.access.bytes == reach.access.bytes && eqIRAtom(read.address, reach.address) != 0;
}

void Tracer::before(const IRStmt& statement) {
  if (statement.tag == Ist_IMark) {
    steps.push({operation_at(statement.Ist.IMark.addr),
                static_cast<std::uint8_t>(statement.Ist.IMark.len)});
    route_ = nullptr;
  }
  if (is_branch(statement)) {
    add_call(IRExpr_Const(statement.Ist.Exit.dst), statement.Ist.Exit.guard);
  }
  const Reach reach = reach_of(statement);
  const bool joins = joins_read(statement, reach);
  if (reach.address == nullptr) return;
  route_ = nullptr;
  if (joins) {
    accesses[accesses.size() - 1].writes = true;
    return;
  }
  if (accesses.size() == accessed.size()) VG_(tool_panic)("too many accesses in one block");
  const auto place = reinterpret_cast<HWord>(&accessed[accesses.size()]);
  accesses.push(reach.access);
  ++steps[steps.size() - 1].access_count;
  IRExpr* const address = reach.guard == nullptr
                              ? reach.address
                              : computed(IRExpr_ITE(reach.guard, reach.address, mkIRExpr_HWord(0)));
  addStmtToIRSB(&output_, IRStmt_Store(Iend_LE, mkIRExpr_HWord(place), address));
}

IRExpr* Tracer::computed(IRExpr* expression) {
  const IRTemp temporary = newIRTemp(output_.tyenv, Ity_I64);
  addStmtToIRSB(&output_, IRStmt_WrTmp(temporary, expression));
  return IRExpr_RdTmp(temporary);
}

void Tracer::at_end(IRExpr* target) { add_call(target, nullptr); }

void Tracer::add_call(IRExpr* target, IRExpr* guard) {
  if (route_ == nullptr) {
    if (steps.size() > cycles::Passage::most_steps) VG_(tool_panic)("too long a block");
    route_ = &make_lasting(Route{{address_, identity_of(address_, block_ == nullptr),
                                  lasting_copy(steps), lasting_copy(accesses), habit_}});
  }
  IRExpr* const route = mkIRExpr_HWord(reinterpret_cast<HWord>(route_));
  IRDirty* call = nullptr;
  if (block_ == nullptr) {
    call = unsafeIRDirty_0_N(0, "simulate_stub", reinterpret_cast<void*>(simulate_stub),
                             mkIRExprVec_2(route, target));
  } else {
    IRExpr* const place = mkIRExpr_HWord(reinterpret_cast<HWord>(&block_->key));
    call = unsafeIRDirty_0_N(
        0, "simulate", reinterpret_cast<void*>(simulate),
        mkIRExprVec_3(route, target, computed(IRExpr_Load(Iend_LE, Ity_I64, place))));
  }
  if (guard != nullptr) call->guard = guard;
  addStmtToIRSB(&output_, IRStmt_Dirty(call));
}

}  // namespace tallygrind::tool
