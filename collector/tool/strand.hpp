#pragma once

#include "collector/tool/graph.hpp"
#include "collector/tool/processor.hpp"

namespace tallygrind::tool {

/// What translated code reads and writes. While it runs, this lies in the shadow of the thread's
/// registers, which it reaches most cheaply.
struct Running {
  Key key = 0;
  /// Of instructions so far, counted or not.
  Count total = 0;
  /// The instructions of the linker's stubs since the last call, and what they have pushed.
  Count stub_cost = 0;
  Addr stub_bytes = 0;
  /// The latest jump to an address that was not known beforehand.
  Exit* jump = nullptr;
  /// Adding this keeps Valgrind from loading a block's address anew for each of its fields.
  Addr zero = 0;
};

struct alignas(16) Frame {
  Node* node;
  Edge* edge;
  Key key;
  /// Just after the call. A function that was jumped to has both of the one that jumped.
  Addr stack_pointer;
  Addr return_address;
  /// The strand's clock.
  Count start;
  /// The depth of the next frame of the same node, further out, or 0.
  std::uint32_t outer;
  bool was_jumped_to;
  /// It has other events than instructions, or a role to end.
  bool has_more;
  bool has_role;
  bool is_request;
  /// Of an evaluator: the interpreter's own frame.
  Addr evaluated = 0;
};

/// A call stack: that of a thread, or of a signal handler within one.
class Strand {
 public:
  Strand(ThreadId thread_id, Strand* interrupted);

  /// Closes all frames. The next block is the first of a new stack.
  void restart();
  /// Books what the open frames have cost so far.
  void settle();
  /// Keeps their edges in the next dump.
  void relist();
  void collect(bool collects);
  bool is_collecting() const { return pause_bit_ == 0; }
  /// Whether the running code is within a routine, or close below a function that is steady.
  bool is_within_library() const;
  Key key() const { return top_->key | pause_bit_; }
  Node& node() const { return *top_->node; }

  /// Each does what the general functions below would, as far as nothing is out of the ordinary.
  bool try_plain_call(const Exit& exit, const Block& block, const Registers& registers,
                      Running& live);
  bool try_plain_return(const Block& block, const Registers& registers, Running& live);
  /// Where the function that is running, or about to, will return to. It may be 0.
  Addr likely_return_address() const;

  /// Each works out from the stack pointer what the last exit meant. False if it has left the
  /// signal handler for good.
  void on_call(Exit& exit, Block& block, const Registers& registers);
  bool on_return(Block& block, const Registers& registers);
  bool on_jump(Exit* exit, Block& block, const Registers& registers);
  void on_start(Block& block, const Registers& registers);
  void charge_deferred(Exit& exit);
  /// If an evaluator is running that frame of its interpreter, it goes on in a node for `position`.
  void move_to(Addr evaluated, Count position);
  /// For the strand that a signal handler has jumped out into.
  bool on_escape(Block& block, const Registers& registers);

  const ThreadId thread;
  /// The one that a signal handler has interrupted, and the one for this one's handlers.
  Strand* const outer;
  Strand* inner = nullptr;
  /// The signal stack, if a handler is on it.
  Addr stack_start = 0;
  Addr stack_bytes = 0;
  Count deferred_system_calls = 0;
  /// How many of its frames are of functions that fork.
  int forking = 0;
  /// What the model of cycles has charged it while it was collecting.
  cycles::Figures simulated{};
  Running saved;
  Running* running = &saved;

 private:
  struct Allocating {
    bool is_active = false;
    Count size = 0;
    Addr old_block = 0;
    Count old_size = 0;
    Addr place = 0;
  };

  /// The call of a routine that is under way. Those that it makes itself are part of it.
  struct Request {
    Function* routine = nullptr;
    Arguments arguments{};
    Count start = 0;
  };

  std::uint32_t depth() const { return static_cast<std::uint32_t>(top_ - frames_.begin()); }
  bool has_real_call() const { return top_->return_address != 0; }
  Count clock() const { return is_collecting() ? running->total : paused_at_; }

  void push(Edge& edge, Addr stack_pointer, Addr return_address, bool is_jump,
            const Registers& registers);
  /// `returned` is null unless the function has returned a value.
  void pop(const Registers* returned = nullptr);
  void open(Edge& edge, Addr stack_pointer, Addr return_address, bool is_jump, Count now);
  void book(const Frame& frame, Count now);
  void book_more(Frame& frame);
  void start_simulated();
  void book_simulated(const Frame& frame);
  void charge(Edge& site, tally::Event event, Count amount);
  void charge_stubs(Edge& edge) const;
  void grow();

  bool has_left_handler(Addr now) const;
  bool unwind(Addr now);
  void jump_into(Exit* exit, Block& block, const Registers& registers);
  void land_in(Block& block, const Registers& registers);
  bool on_stray_return(Block& block, const Registers& registers);
  void return_past_start(Block& block, const Registers& registers);
  void leave_resolver(Block& block, const Registers& registers);

  void begin_request(const Block& entry, const Registers& registers, Count now);
  void end_request(const Registers* returned, Count now);
  void begin_role(const Registers& registers);
  void end_role(Edge& edge, const Registers* returned);

  Frame* top_ = nullptr;
  Frame* last_ = nullptr;
  Key pause_bit_ = 0;
  Count paused_at_ = 0;
  /// The first stands for no function, and the second for the one that counting began in.
  List<Frame> frames_;
  /// By depth: the other events than instructions, which few frames have.
  List<tally::Figures> more_;
  /// By depth: `simulated` when the frame was opened or last booked.
  List<cycles::Figures> simulated_starts_;
  Node nobody_;
  /// Rises with each dump and restart.
  Count epoch_ = 1;
  Allocating allocating_;
  Request request_;
};

inline constinit Exit start_exit{Exit::Kind::start};

inline Key key_of(const Exit& exit) { return reinterpret_cast<Key>(&exit) | exit_bit; }
/// Null unless the key is that of an exit.
inline Exit* exit_in(Key key) {
  return (key & exit_bit) != 0 ? reinterpret_cast<Exit*>(key - exit_bit) : nullptr;
}

}  // namespace tallygrind::tool
