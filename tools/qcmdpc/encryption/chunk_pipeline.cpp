#include "encryption/chunk_pipeline.hpp"

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <format>
#include <mutex>
#include <thread>
#include <vector>

#include "common/file_readers.hpp"
#include "common/process.hpp"
#include "common/progress_line.hpp"
#include "encryption/text_validator.hpp"
#include "qcmdpc/encryption/framing.hpp"

namespace tool {

namespace {

using qcmdpc::detail::ChunkBuffer;

std::string format_byte_progress(std::uint64_t processed_size,
                                 std::optional<std::uint64_t> total_size, double seconds) {
  const auto to_mib = [](std::uint64_t size) { return static_cast<double>(size) / (1 << 20); };
  const double processed_mib = to_mib(processed_size);
  std::string text = std::format("{:.0f} MiB", processed_mib);
  if (total_size >= processed_size && processed_size > 0) {
    const double total_mib = to_mib(*total_size);
    text += std::format(" of {:.0f} ({:.0f}%)", total_mib, 100 * processed_mib / total_mib);
  }
  return text + std::format(", {:.0f} MiB a second", processed_mib / seconds);
}

std::exception_ptr capture_exception(auto operation) try {
  operation();
  return nullptr;
} catch (...) {
  return std::current_exception();
}

/// Each thread reads a chunk, applies the cipher and writes it, so the chunk stays in that core's
/// cache. Reads are serialized, and writes follow in the same order.
class ChunkPipeline {
 public:
  ChunkPipeline(Input& input, Output& output, bool quiet)
      : input_(input), output_(output), total_size_(input.get_remaining_size()) {
    if (output.is_terminal()) text_validator_.emplace();
    if (!quiet && ProgressLine::is_on_terminal() && !output.is_terminal() && !input.is_terminal()) {
      progress_.emplace(ProgressLine::Timing{.initial_delay = 0.5, .period = 0.2});
    }
  }

  /// Processes one chunk in the calling thread's `buffer`, and returns whether more may follow.
  bool process_chunk(ChunkBuffer& buffer) {
    std::unique_lock read_lock(read_mutex_);
    if (has_input_ended_) return false;
    const std::uint64_t index = next_read_index_++;
    bool is_full = false;
    std::exception_ptr error = capture_exception([&] { is_full = buffer.fill(input_); });
    has_input_ended_ = !is_full;
    read_lock.unlock();

    const std::size_t input_size = buffer.size();
    qcmdpc::ByteView result;
    if (!error) {
      error = capture_exception(
          [&] { result = with_file_context(input_, [&] { return buffer.apply_cipher(index); }); });
    }

    std::unique_lock write_lock(write_mutex_);
    chunk_written_.wait(write_lock, [&] { return next_write_index_ == index || first_error_; });
    if (first_error_) return false;
    first_error_ = error ? error : capture_exception([&] { write_chunk(result, input_size); });
    ++next_write_index_;
    chunk_written_.notify_all();
    if (first_error_) input_.cancel();
    return !first_error_ && is_full;
  }

  /// Call this after all threads have ended.
  void rethrow_first_error() const {
    if (first_error_) std::rethrow_exception(first_error_);
  }

 private:
  void write_chunk(qcmdpc::ByteView bytes, std::size_t input_size) {
    if (text_validator_ && !text_validator_->validate(bytes)) {
      throw_error(
          "the result is binary, and would garble the terminal; give -o FILE, or use a pipe");
    }
    output_.write(bytes);
    processed_size_ += input_size;
    if (!progress_) return;
    progress_->update([&] {
      return format_byte_progress(processed_size_, total_size_, stopwatch_.get_seconds());
    });
  }

  std::mutex read_mutex_;  ///< Guards the next three members.
  Input& input_;
  std::uint64_t next_read_index_ = 0;
  bool has_input_ended_ = false;

  std::mutex write_mutex_;  ///< Guards the remaining members.
  std::condition_variable chunk_written_;
  Output& output_;
  std::uint64_t next_write_index_ = 0;
  std::exception_ptr first_error_;
  std::optional<TextValidator> text_validator_;
  std::optional<ProgressLine> progress_;
  std::optional<std::uint64_t> total_size_;
  std::uint64_t processed_size_ = 0;
  Stopwatch stopwatch_;
};

}  // namespace

void process_chunks(Input& input, Output& output, const qcmdpc::Header::PayloadKey& key,
                    qcmdpc::hazmat::ChunkCipher::Direction direction, bool quiet) {
  constexpr std::size_t max_thread_count = 4;  // Beyond this, I/O is the bottleneck.
  ChunkPipeline pipeline(input, output, quiet);
  ChunkBuffer main_buffer(key, direction);
  if (pipeline.process_chunk(main_buffer)) {  // A file of one chunk starts no thread.
    const auto run_worker = [&](ChunkBuffer buffer) {
      while (pipeline.process_chunk(buffer)) {
      }
    };
    std::vector<std::jthread> threads;
    while (threads.size() + 1 < std::min(get_usable_core_count(), max_thread_count)) {
      threads.emplace_back(run_worker, ChunkBuffer(key, direction));
    }
    run_worker(std::move(main_buffer));
  }
  pipeline.rethrow_first_error();
}

}  // namespace tool
