#pragma once

// Keeps termination signals from leaving files in an intermediate state.

#include <csignal>

namespace tool {

/// Defers all signals in the calling thread for its lifetime.
class SignalBlocker {
 public:
  SignalBlocker();
  SignalBlocker(const SignalBlocker&) = delete;
  SignalBlocker& operator=(const SignalBlocker&) = delete;
  ~SignalBlocker();

 private:
  sigset_t previous_mask_{};
};

/// Blocks all signals in the calling thread permanently. A command calls it before its final
/// commit, so that a late signal cannot make the exit status report a failure after the output has
/// changed.
void block_signals_until_exit();

/// Has `path` unlinked if a signal terminates the process. Signals that are ignored or already
/// have a handler are left alone. `path` must stay valid until it is unregistered.
void register_temporary_file(const char* path);
void unregister_temporary_file(const char* path);

}  // namespace tool
