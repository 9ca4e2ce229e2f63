#pragma once

// Public-key encryption of messages and streams, in the format of the qcmdpc program.
//
// Anyone who has a public key can seal to it, so the format does not authenticate the sender.

#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "qcmdpc/core/function.hpp"
#include "qcmdpc/encryption/framing.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

/// Receives the next part of a stream. The bytes are valid only during the call.
using Sink = std::function<void(ByteView)>;

namespace detail {

/// Seals or opens the chunks of a stream in order, and passes the output to a sink.
class ChunkStream {
 public:
  QCMDPC_LAZY ChunkStream(const Header::PayloadKey& key, Direction direction)
      : chunk_(key, direction) {}

  QCMDPC_LAZY void write(MemorySource source, const Sink& sink) {
    while (chunk_.fill(source)) flush(sink);
  }

  /// `write` never leaves a full chunk, so a call from outside processes the last chunk.
  QCMDPC_LAZY void flush(const Sink& sink) {
    const ByteView output = chunk_.apply_cipher(index_++);
    if (!output.empty()) sink(output);
  }

 private:
  ChunkBuffer chunk_;
  std::uint64_t index_ = 0;
};

/// Rejects any call on a stream that has finished or thrown. An operation begins with
/// `begin_operation`, and the stream becomes usable again only if it reaches `end_operation`.
class StreamState {
 public:
  StreamState() = default;
  StreamState(const StreamState&) = delete;
  StreamState& operator=(const StreamState&) = delete;

  void begin_operation() {
    if (!std::exchange(is_usable_, false)) {
      throw_error(sealed_context, "the stream has ended or failed");
    }
  }
  void end_operation() { is_usable_ = true; }

 private:
  bool is_usable_ = true;
};

}  // namespace detail

/// Seals a stream of any length, holding one chunk at a time. The result opens only if `finish`
/// was called. After that, or after an exception, every call throws `Error`.
QCMDPC_LAZY class BasicSealer {
 public:
  /// Gives the header to `sink`. The associated data is authenticated, but not sent.
  BasicSealer(std::span<const Recipient> recipients, Sink sink, ByteView associated_data = {},
              Rng& rng = system_rng())
      : BasicSealer(Header::seal(recipients, associated_data, rng), std::move(sink)) {}

  BasicSealer(const Recipient& recipient, Sink sink, ByteView associated_data = {},
              Rng& rng = system_rng())
      : BasicSealer(std::span(&recipient, 1), std::move(sink), associated_data, rng) {}

  void write(ByteView text) {
    state_.begin_operation();
    chunks_.write(detail::MemorySource(text), sink_);
    state_.end_operation();
  }

  void finish() {
    state_.begin_operation();
    chunks_.flush(sink_);
  }

 private:
  BasicSealer(const Header::Fresh& header, Sink sink)
      : sink_(std::move(sink)), chunks_(header.key, detail::Direction::encrypt) {
    sink_(header.bytes);
  }

  Sink sink_;
  detail::ChunkStream chunks_;
  detail::StreamState state_;
};

using Sealer = BasicSealer<>;

/// Opens a stream, and gives `sink` only chunks that it has authenticated, in order. **The message
/// is complete only once `finish` has returned.** Both calls throw `Error` for a wrong key or for
/// corrupted input, and so does every call after that.
QCMDPC_LAZY class BasicOpener {
 public:
  BasicOpener(std::span<const Identity> identities, Sink sink, ByteView associated_data = {})
      : identities_(identities.begin(), identities.end()),
        associated_data_(associated_data.begin(), associated_data.end()),
        sink_(std::move(sink)) {}

  BasicOpener(const Identity& identity, Sink sink, ByteView associated_data = {})
      : BasicOpener(std::span(&identity, 1), std::move(sink), associated_data) {}

  void write(ByteView sealed) {
    state_.begin_operation();
    detail::MemorySource source(sealed);
    if (!chunks_ && header_.fill(source)) open_header();
    if (chunks_) chunks_->write(source, sink_);
    state_.end_operation();
  }

  void finish() {
    state_.begin_operation();
    if (!chunks_) open_header();  // The header is incomplete, so this throws.
    chunks_->flush(sink_);
  }

 private:
  void open_header() {
    chunks_.emplace(header_.parse().open(identities_, associated_data_),
                    detail::Direction::decrypt);
    identities_.clear();
  }

  std::vector<Identity> identities_;
  SecureBytes associated_data_;
  Sink sink_;
  detail::HeaderBuffer header_;
  std::optional<detail::ChunkStream> chunks_;
  detail::StreamState state_;
};

using Opener = BasicOpener<>;

/// Encrypts `message` so that each of `recipients` can open it, given the same associated data.
QCMDPC_LAZY [[nodiscard]] std::vector<std::uint8_t> seal(std::span<const Recipient> recipients,
                                                         ByteView message,
                                                         ByteView associated_data = {},
                                                         Rng& rng = system_rng()) {
  std::vector<std::uint8_t> sealed;
  Sealer sealer(
      recipients, [&](ByteView part) { sealed.insert(sealed.end(), part.begin(), part.end()); },
      associated_data, rng);
  sealed.reserve(sealed.size() + detail::get_payload_size(message.size()));
  sealer.write(message);
  sealer.finish();
  return sealed;
}

/// Returns the message, which the caller must zeroize. Throws `Error` unless `sealed` is complete,
/// unmodified and for one of `identities`.
QCMDPC_LAZY [[nodiscard]] std::vector<std::uint8_t> open(std::span<const Identity> identities,
                                                         ByteView sealed,
                                                         ByteView associated_data = {}) {
  // Zeroizes the partial plaintext if an exception is thrown.
  struct PlaintextBuffer {
    std::vector<std::uint8_t> bytes;
    ~PlaintextBuffer() { wipe(std::span(bytes)); }
  } message;
  const auto append = [&](ByteView part) {
    message.bytes.reserve(sealed.size());  // A reallocation would leave a plaintext copy.
    message.bytes.insert(message.bytes.end(), part.begin(), part.end());
  };
  Opener opener(identities, append, associated_data);
  opener.write(sealed);
  opener.finish();
  return std::move(message.bytes);
}

/// For one key of any KEM with reusable keys: `seal<BikeL3>(public_key, message)`.
template <Kem K>
[[nodiscard]] std::vector<std::uint8_t> seal(const typename K::PublicKey& key, ByteView message,
                                             ByteView associated_data = {},
                                             Rng& rng = system_rng()) {
  const Recipient recipient = Recipient::of<K>(key);
  return seal({&recipient, 1}, message, associated_data, rng);
}

template <Kem K>
[[nodiscard]] std::vector<std::uint8_t> open(const typename K::SecretKey& key, ByteView sealed,
                                             ByteView associated_data = {}) {
  const Identity identity = Identity::of<K>(key);
  return open({&identity, 1}, sealed, associated_data);
}

/// The same for a single-use key, which is invalidated. `seal` accepts no such key, but stored
/// messages may have been encrypted to one.
template <Kem K>
  requires(!K::reusable_keys)
[[nodiscard]] std::vector<std::uint8_t> open(typename K::SecretKey&& key, ByteView sealed,
                                             ByteView associated_data = {}) {
  const Identity identity = Identity::of<K>(std::move(key));
  return open({&identity, 1}, sealed, associated_data);
}

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
