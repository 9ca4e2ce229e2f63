// A plugin for QEMU's user mode, for a static, single-threaded AArch64 program. Its one argument
// selects what it does, and gives a hexadecimal address in that program:
//
// trace=ADDRESS    of the `TraceTable` of tests/constant_time/probe.cpp. The address of each block
//                  that runs, and of each load and store, is hashed into the digest of the function
//                  that contains the instruction. QEMU loads the symbols only with `-d plugin`.
// count=ADDRESS    of a marker function. Each call of it prints "ADDRESS INSTRUCTIONS EXECUTIONS"
//                  for each block that ran since the previous call, and then an empty line.

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <deque>
#include <print>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

// Version 1 of QEMU's plugin interface. Debian does not package its header.
extern "C" {
struct QemuBlock;
struct QemuInstruction;
using QemuTranslateCallback = void (*)(std::uint64_t plugin_id, QemuBlock* block);
using QemuExecuteCallback = void (*)(unsigned cpu, void* context);
using QemuAccessCallback = void (*)(unsigned cpu, std::uint32_t kind, std::uint64_t address,
                                    void* context);

void qemu_plugin_register_vcpu_tb_trans_cb(std::uint64_t plugin_id, QemuTranslateCallback callback);
void qemu_plugin_register_vcpu_tb_exec_cb(QemuBlock* block, QemuExecuteCallback callback,
                                          int register_access, void* context);
void qemu_plugin_register_vcpu_mem_cb(QemuInstruction* instruction, QemuAccessCallback callback,
                                      int register_access, int directions, void* context);
std::size_t qemu_plugin_tb_n_insns(const QemuBlock* block);
std::uint64_t qemu_plugin_tb_vaddr(const QemuBlock* block);
QemuInstruction* qemu_plugin_tb_get_insn(const QemuBlock* block, std::size_t index);
void* qemu_plugin_insn_haddr(const QemuInstruction* instruction);
const char* qemu_plugin_insn_symbol(const QemuInstruction* instruction);

extern const int qemu_plugin_version = 1;
}

namespace {

constexpr int no_register_access = 0, loads_and_stores = 3;

/// Instructions that QEMU translates together. Only the last can be a branch.
struct Block {
  std::uint64_t address;
  std::size_t instruction_count;
  std::uint64_t execution_count = 0;
  std::uint64_t* digest = nullptr;
};

std::deque<Block> blocks;  // Callbacks keep pointers to the elements.
std::uint64_t argument_address = 0;

Block& add_block(const QemuBlock* block) {
  return blocks.emplace_back(qemu_plugin_tb_vaddr(block), qemu_plugin_tb_n_insns(block));
}

/// The program's `TraceTable`, in QEMU's address space. Its last entry is for code without a
/// symbol.
class GuestTraceTable {
 public:
  /// The program's memory is one contiguous range, so any `block` gives its offset in QEMU's.
  explicit GuestTraceTable(const QemuBlock* block) {
    auto* const host_code =
        static_cast<char*>(qemu_plugin_insn_haddr(qemu_plugin_tb_get_insn(block, 0)));
    const auto to_host = [&](std::uint64_t address) {
      return host_code + static_cast<std::ptrdiff_t>(address - qemu_plugin_tb_vaddr(block));
    };
    const auto* fields = reinterpret_cast<std::uint64_t*>(to_host(argument_address));
    digests_ = {reinterpret_cast<std::uint64_t*>(to_host(fields[1])), fields[0]};
    const auto* names = reinterpret_cast<std::uint64_t*>(to_host(fields[2]));
    for (std::size_t i = 0; i < digests_.size(); ++i) indices_.emplace(to_host(names[i]), i);
  }

  std::uint64_t* find_digest(const char* symbol) const {
    const auto entry = indices_.find(symbol != nullptr ? symbol : "");
    return entry != indices_.end() ? &digests_[entry->second] : &digests_.back();
  }

 private:
  std::span<std::uint64_t> digests_;
  std::unordered_map<std::string_view, std::size_t> indices_;
};

/// A bijection of `digest` and of `value`, so traces that differ in one value never collide.
void update_digest(std::uint64_t& digest, std::uint64_t value) {
  digest = ((digest << 31 | digest >> 33) ^ value) * 0x9E3779B97F4A7C15 + 1;
}

void trace_block(unsigned /*cpu*/, void* context) {
  const auto* block = static_cast<Block*>(context);
  update_digest(*block->digest, block->address);
}

void trace_access(unsigned /*cpu*/, std::uint32_t /*kind*/, std::uint64_t address, void* digest) {
  update_digest(*static_cast<std::uint64_t*>(digest), address);
}

void instrument_for_trace(std::uint64_t /*plugin_id*/, QemuBlock* qemu_block) {
  static const GuestTraceTable table(qemu_block);
  Block& block = add_block(qemu_block);
  block.digest = table.find_digest(qemu_plugin_insn_symbol(qemu_plugin_tb_get_insn(qemu_block, 0)));
  qemu_plugin_register_vcpu_tb_exec_cb(qemu_block, trace_block, no_register_access, &block);
  for (std::size_t i = 0; i < block.instruction_count; ++i) {
    qemu_plugin_register_vcpu_mem_cb(qemu_plugin_tb_get_insn(qemu_block, i), trace_access,
                                     no_register_access, loads_and_stores, block.digest);
  }
}

void count_block(unsigned /*cpu*/, void* block) { ++static_cast<Block*>(block)->execution_count; }

void print_and_reset_counts(unsigned /*cpu*/, void* /*block*/) {
  for (Block& block : blocks) {
    if (block.execution_count == 0) continue;
    std::println("{} {} {}", block.address, block.instruction_count, block.execution_count);
    block.execution_count = 0;
  }
  std::println("");
  std::fflush(stdout);
}

void instrument_for_count(std::uint64_t /*plugin_id*/, QemuBlock* qemu_block) {
  Block& block = add_block(qemu_block);
  const auto callback = block.address == argument_address ? print_and_reset_counts : count_block;
  qemu_plugin_register_vcpu_tb_exec_cb(qemu_block, callback, no_register_access, &block);
}

}  // namespace

extern "C" int qemu_plugin_install(std::uint64_t plugin_id, const void* /*info*/, int argc,
                                   char** argv) {
  const std::string argument = argc == 1 ? argv[0] : "";
  const bool is_trace = argument.starts_with("trace=");
  if (!is_trace && !argument.starts_with("count=")) {
    std::println(stderr, "qemu_plugin: expected one argument, trace=ADDRESS or count=ADDRESS");
    return 1;
  }
  argument_address = std::stoull(argument.substr(argument.find('=') + 1), nullptr, 16);
  qemu_plugin_register_vcpu_tb_trans_cb(plugin_id,
                                        is_trace ? instrument_for_trace : instrument_for_count);
  return 0;
}
