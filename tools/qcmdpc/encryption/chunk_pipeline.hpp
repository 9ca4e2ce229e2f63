#pragma once

#include "common/files.hpp"
#include "qcmdpc/encryption/chunks.hpp"

namespace tool {

/// Seals or opens the chunks in the rest of `input` on several threads, and writes them in order.
/// Throws `qcmdpc::Error` for the first chunk that fails, and writes none after it.
///
/// Throws if `output` is a terminal and the result is not text. Unless `quiet`, progress is shown
/// if standard error is a terminal.
void process_chunks(Input& input, Output& output, const qcmdpc::Header::PayloadKey& key,
                    qcmdpc::hazmat::ChunkCipher::Direction direction, bool quiet);

}  // namespace tool
