#include "collector/tool/simulation.hpp"

#include "collector/tool/threads.hpp"

namespace tallygrind::tool {

/// What a route has cost within a node. The figures of its steps follow it in memory.
struct Account {
  /// Null for glue, which has one figure for all its code.
  const Route* route;
  Node* node;
  bool is_listed = false;

  std::span<cycles::Figures> figures() {
    return {reinterpret_cast<cycles::Figures*>(this + 1),
            route == nullptr ? 1 : route->passage.steps.size()};
  }
};

namespace {

constinit cycles::Core core;
constinit Table<Account> accounts;
constinit List<Account*> listed_accounts;

[[gnu::noinline]] Account& find_account(Route& route, Node& node) {
  const Route* const own = node.is_glue ? nullptr : &route;
  const std::size_t bytes =
      (own == nullptr ? 1 : route.passage.steps.size()) * sizeof(cycles::Figures);
  return *(route.account = &accounts.find(
               hash_of(own, &node),
               [&](const Account& known) { return known.route == own && known.node == &node; },
               [&] { return Account{own, &node}; }, bytes));
}

cycles::Books books_for(Route& route, Strand& strand) {
  static constinit cycles::Figures uncounted{};
  Node& node = strand.node();
  if (!strand.is_collecting() || node.function == nullptr) return {&uncounted, 0, &uncounted};
  const bool follows_call = route.is_stub && strand.last_account != nullptr;
  if (!follows_call) {
    const bool is_same = route.account != nullptr && route.account->node == &node;
    strand.last_account = is_same ? route.account : &find_account(route, node);
  }
  Account& account = *strand.last_account;
  if (!std::exchange(account.is_listed, true)) listed_accounts.push(&account);
  if (follows_call || account.route == nullptr) {
    return {&account.figures().back(), 0, &strand.simulated};
  }
  return {account.figures().data(), 1, &strand.simulated};
}

}  // namespace

void simulate(Route* route, Addr target) {
  if (!is_counting()) return;
  core.run(route->passage, accessed.data(), target, books_for(*route, current_strand()));
}

void empty_caches() { core.empty_caches(); }

void take_simulated(TakeSimulated* take) {
  for (Account* const account : listed_accounts) {
    const Route* const route = account->route;
    for (std::size_t i = 0; i < account->figures().size(); ++i) {
      take(*account->node,
           route == nullptr ? account->node->function->address
                            : route->passage.address + route->passage.steps[i].offset,
           std::exchange(account->figures()[i], {}));
    }
    account->is_listed = false;
  }
  listed_accounts.clear();
}

}  // namespace tallygrind::tool
