#include "common/signals.hpp"

#include <unistd.h>

#include <array>
#include <atomic>

namespace tool {

namespace {

constexpr std::array termination_signals{SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGPIPE,   SIGALRM,
                                         SIGUSR1, SIGUSR2, SIGXCPU, SIGABRT, SIGVTALRM, SIGPROF};

/// `keygen --force` needs the most slots: two new files and two backups.
std::array<std::atomic<const char*>, 8> temporary_paths;

void remove_temporary_files(int signal) {
  for (const auto& slot : temporary_paths) {
    if (const char* const path = slot.load()) unlink(path);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

/// Stores `new_path` in the first slot that holds `old_path`.
void replace_temporary_path(const char* old_path, const char* new_path) {
  for (auto& slot : temporary_paths) {
    if (const char* expected = old_path; slot.compare_exchange_strong(expected, new_path)) return;
  }
}

void block_all_signals(sigset_t* previous_mask) {
  sigset_t mask;
  sigfillset(&mask);
  pthread_sigmask(SIG_BLOCK, &mask, previous_mask);
}

}  // namespace

SignalBlocker::SignalBlocker() { block_all_signals(&previous_mask_); }

SignalBlocker::~SignalBlocker() { pthread_sigmask(SIG_SETMASK, &previous_mask_, nullptr); }

void block_signals_until_exit() { block_all_signals(nullptr); }

void register_temporary_file(const char* path) {
  replace_temporary_path(nullptr, path);
  for (const int signal : termination_signals) {
    struct sigaction action{};
    if (sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_DFL) {
      std::signal(signal, remove_temporary_files);
    }
  }
}

void unregister_temporary_file(const char* path) { replace_temporary_path(path, nullptr); }

}  // namespace tool
