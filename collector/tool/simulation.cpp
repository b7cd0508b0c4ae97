#include "collector/tool/simulation.hpp"

#include "collector/tool/threads.hpp"

namespace tallygrind::tool {

/// What a route has cost within a node. The books of its steps follow it in memory.
struct Account {
  const Route* route;
  Node* node;
  /// Of a stub: that of the call, which takes all of its figures.
  const Account* site;
  cycles::Books books{};
  Count runs = 0;
};

namespace {

constinit cycles::Core core;
constinit Table<Account> accounts;
/// Those that have runs.
constinit List<Account*> used_accounts;
Account* last_account = nullptr;
constinit List<Node*> simulated_glue;

[[gnu::noinline]] Account& find_account(const Route& route, Node& node, const Account* site) {
  const std::size_t count = route.passage.steps.size();
  Account& account = accounts.find(
      hash_of(&route, &node, site),
      [&](const Account& known) {
        return known.route == &route && known.node == &node && known.site == site;
      },
      [&] { return Account{&route, &node, site}; },
      count * (sizeof(cycles::Time) + sizeof(cycles::Figures)));
  auto* const chains = reinterpret_cast<cycles::Time*>(&account + 1);
  account.books = {chains, reinterpret_cast<cycles::Figures*>(chains + count),
                   &node.strand->simulated};
  return account;
}

[[gnu::noinline, gnu::flatten]] void run_in(Account& account, Addr target) {
  if (account.runs++ == 0) [[unlikely]] {
    used_accounts.push(&account);
  }
  core.run(account.route->passage, accessed.data(), target, account.books);
}

/// For code that has no account.
[[gnu::noinline]] void run_apart(const Route& route, Addr target) {
  static constinit std::array<cycles::Time, cycles::Passage::most_steps> chains{};
  static constinit std::array<cycles::Figures, cycles::Passage::most_steps> others{};
  last_account = nullptr;
  if (!is_counting()) return;
  cycles::Figures total{};
  core.run(route.passage, accessed.data(), target, {chains.data(), others.data(), &total});
  Strand& strand = current_strand();
  Node& node = strand.node();
  if (!strand.is_collecting() || !node.is_glue) return;
  if (node.simulated == nullptr) {
    node.simulated = &make_lasting(cycles::Figures());
    simulated_glue.push(&node);
  }
  cycles::add(*node.simulated, total);
  cycles::add(strand.simulated, total);
}

[[gnu::noinline]] void simulate_for_another(Route& route, Addr target, Key key) {
  if ((key & uncounted_bit) != 0) {
    run_apart(route, target);
    return;
  }
  route.key = key;
  last_account = route.account = &find_account(route, *reinterpret_cast<Node*>(key), nullptr);
  run_in(*route.account, target);
}

}  // namespace

void simulate(Route* route, Addr target, Key key) {
  if (route->key == key) [[likely]] {
    run_in(*(last_account = route->account), target);
  } else {
    simulate_for_another(*route, target, key);
  }
}

void simulate_stub(Route* route, Addr target) {
  const Strand& strand = current_strand();
  if (last_account == nullptr || last_account->node != &strand.node() || !strand.is_collecting()) {
    run_apart(*route, target);
    return;
  }
  if (route->account == nullptr || route->account->site != last_account) {
    route->account = &find_account(*route, strand.node(), last_account);
  }
  run_in(*route->account, target);
}

void drain_core() { core.drain(); }
void empty_caches() { core.empty_caches(); }

void take_simulated(TakeSimulated* take) {
  for (Account* const account : used_accounts) {
    const cycles::Passage& passage = account->route->passage;
    for (const cycles::Step& step : passage.steps) {
      cycles::Figures figures = std::exchange(account->books.others[step.index], {});
      figures[cycles::chains] += std::exchange(account->books.chains[step.index], 0);
      cycles::add(figures, passage.fixed_figures(step.index), account->runs);
      const cycles::Passage& booked =
          account->site == nullptr ? passage : account->site->route->passage;
      take(*account->node,
           booked.address + (&booked == &passage ? step : booked.steps.back()).offset, figures);
    }
    account->runs = 0;
  }
  used_accounts.clear();
  for (Node* const node : simulated_glue) {
    if ((*node->simulated)[cycles::issuing] == 0) continue;
    take(*node, node->function->address, std::exchange(*node->simulated, {}));
  }
}

}  // namespace tallygrind::tool
