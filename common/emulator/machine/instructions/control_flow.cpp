// Branches, calls and the ways in which a thread ends.
// This file is hot.
#include "machine/core.h"
#include "machine/instructions/families.h"
#include "platform/names.h"
#include "platform/text.h"

namespace emulator {
namespace {

using Kind = ptx::Operand::Kind;

struct Parameter {
  std::uint32_t row, rows;  // in the caller's frame
};

struct Call {
  const Symbol* function = nullptr;  // null for a built-in one, or a call through operand 0
  BuiltIn built_in = nullptr;
  std::vector<Parameter> results, arguments;
  bool is_tail_call = false;
};

void branch(Warp& warp, const Instruction& instruction) {
  warp.jump(instruction.details_as<Instruction>(), warp.active);
}

void branch_back(Warp& warp, const Instruction& instruction) {
  warp.jump_back(instruction.details_as<Instruction>(), warp.active);
}

void branch_by_index(Warp& warp, const Instruction& instruction) {
  Lanes lanes = 0;
  for (const unsigned lane : Each{warp.active})
    lanes |=
        warp.rows(instruction.operands[0])->words[lane] == instruction.variant ? 1U << lane : 0;
  warp.jump_back(instruction.details_as<Instruction>(), lanes);
}

std::uint32_t rows_of(const Routine& routine, std::size_t variable) {
  return static_cast<std::uint32_t>((routine.function->variables[variable].bytes + 3) / 4);
}

// The least stack that recursion takes on a GPU, where the compiler makes room for all other calls.
// The smallest frame that ptxas gave a recursive function had 16 bytes; large arrays come on top.
std::size_t recursion_bytes(const Frame* frame) {
  std::size_t bytes = 0;
  for (; frame->caller != nullptr; frame = frame->caller) {
    const bool is_again =
        frame->context->call_site != frame->caller->context->site_of(*frame->call);
    if (!is_again || frame->call->details_as<Call>().is_tail_call) continue;
    const std::size_t arrays =
        std::size_t{4} * (frame->routine().local_rows - frame->routine().parameter_rows);
    bytes += 16 + (arrays > 256 ? arrays : 0);
  }
  return bytes;
}

void call_function(Warp& warp, const Instruction& instruction, const Symbol& function) {
  const Call& call = instruction.details_as<Call>();
  const std::vector<Parameter>& arguments = call.arguments;
  const std::uint32_t caller_row = warp.frame().first_local_row;
  const Context& context = warp.core.program.callee(*warp.frame().context, instruction, function);
  const std::size_t limit = warp.core.device.stack_limit;
  if (context.call_site != warp.site_of(instruction) && !call.is_tail_call &&
      warp.frame().depth * 16 + warp.local_bytes() > limit &&
      recursion_bytes(&warp.frame()) > limit) {
    return warp.fail(
        instruction,
        {"kernel-crash", text("a thread runs out of stack, ", warp.frame().depth, " calls deep"),
         text("Each thread has ", limit,
              " bytes for recursion, and a call takes 16 or more. Check "
              "that the recursion ends, turn it into a loop, or raise cudaLimitStackSize with "
              "cudaDeviceSetLimit.")},
        Error::kIllegalAddress);
  }
  if (!warp.call(instruction, context)) {
    return warp.fail(instruction,
                     {"kernel-crash", "a thread runs out of stack",
                      "Look for recursion that does not end, or a local array that is too large."},
                     Error::kIllegalAddress);
  }
  const Routine& callee = warp.frame().routine();
  Row* locals = warp.local_rows();
  for (std::size_t i = 0; i < std::min(arguments.size(), callee.function->parameters); ++i) {
    const std::size_t formal = callee.function->results + i;
    assign(locals + warp.frame().first_local_row + callee.variable_offsets[formal] / 4,
           locals + caller_row + arguments[i].row,
           std::min(arguments[i].rows, rows_of(callee, formal)), warp.active);
  }
}

void call_directly(Warp& warp, const Instruction& instruction) {
  call_function(warp, instruction, *instruction.details_as<Call>().function);
}

// The lanes that agree with the first go in, and the others try again.
void call_through_pointer(Warp& warp, const Instruction& instruction) {
  warp.core.require_one_core();  // the callee may bring variables that have no memory yet
  const Row* pointers = warp.rows(instruction.operands[0]);
  const auto address = get<std::uint64_t>(pointers, first_of(warp.active));
  const Symbol* function = warp.core.program.linker().function_at(address);
  if (function == nullptr) {
    return warp.fail(
        instruction,
        {"kernel-crash",
         address == 0 ? "a thread calls a null function pointer"
                      : "a thread calls through a pointer that is not a device function's",
         "The address of a __device__ function must be taken in device code, for example "
         "in the initial value of a __device__ variable."},
        Error::kIllegalAddress);
  }
  Lanes others = 0;
  for (const unsigned lane : Each{warp.active})
    others |= get<std::uint64_t>(pointers, lane) != address ? 1U << lane : 0;
  warp.hold_back(instruction, others);
  call_function(warp, instruction, *function);
}

void call_built_in(Warp& warp, const Instruction& instruction) {
  const Call& call = instruction.details_as<Call>();
  warp.core.require_one_core();
  for (const unsigned lane : Each{warp.active}) {
    Row* frame = warp.local_rows() + warp.frame().first_local_row;
    std::uint64_t arguments[8] = {};
    for (std::size_t i = 0; i < std::min(call.arguments.size(), std::size(arguments)); ++i) {
      const Row* rows = frame + call.arguments[i].row;
      arguments[i] = call.arguments[i].rows == 1 ? get<std::uint32_t>(rows, lane)
                                                 : get<std::uint64_t>(rows, lane);
    }
    const std::uint64_t result = call.built_in(warp, instruction, lane, arguments);
    if (warp.core.is_abandoned) return;
    for (const Parameter& returned : call.results) {
      frame[returned.row].words[lane] = static_cast<std::uint32_t>(result);
      if (returned.rows > 1) set(frame + returned.row, lane, result);
    }
  }
}

void exit_thread(Warp& warp, const Instruction& /*instruction*/) { warp.exit(warp.active); }

void note_early_return(Warp& warp, const Instruction& /*instruction*/) {
  warp.returned_early |= warp.active;
}

void exit_early(Warp& warp, const Instruction& instruction) {
  note_early_return(warp, instruction);
  exit_thread(warp, instruction);
}

void return_to_caller(Warp& warp, const Instruction& /*instruction*/) {
  const Frame& frame = warp.frame();
  const std::vector<Parameter>& results = frame.call->details_as<Call>().results;
  for (std::size_t i = 0; i < std::min(results.size(), frame.routine().function->results); ++i) {
    assign(warp.local_rows() + frame.caller->first_local_row + results[i].row,
           warp.local_rows() + frame.first_local_row + frame.routine().variable_offsets[i] / 4,
           std::min(results[i].rows, rows_of(frame.routine(), i)), warp.active);
  }
  warp.return_from_call();
}

void trap(Warp& warp, const Instruction& instruction) {
  warp.fail(instruction,
            {"kernel-assert", "a kernel calls __trap()",
             "The condition that guards this call says what went wrong."},
            Error::kLaunchFailure);
}

void nap(Warp& warp, const Instruction& instruction) {
  warp.core.require_one_core();
  warp.core.device.nanoseconds += warp.rows(instruction.operands[0])->words[first_of(warp.active)];
  warp.wait(Path::State::kYielding);
}

Instruction& emit_branch(Decoder& decoder, Handler handler, const ptx::Operand& label) {
  if (label.kind != Kind::kLabel) decoder.refuse("its label is not defined");
  Instruction& instruction = decoder.emit(handler);
  instruction.is_branch = true;
  instruction.offset = label.index;
  return instruction;
}

void decode_bra(Decoder& decoder) {
  decoder.take("uni");
  const ptx::Operand& label = decoder.operand(0);
  const bool goes_back =
      label.kind == Kind::kLabel &&
      &decoder.routine().function->statements[label.index] <= &decoder.statement();
  emit_branch(decoder, goes_back ? branch_back : branch, label).only_jumps_forward = !goes_back;
}

void decode_brx(Decoder& decoder) {
  decoder.take("uni");
  const Slot index = decoder.source(0, ptx::Type::kU32);
  for (std::uint32_t i = 1; i < decoder.operand_count(); ++i) {
    Instruction& instruction = emit_branch(decoder, branch_by_index, decoder.operand(i));
    instruction.operands[0] = index;
    instruction.variant = i - 1;
  }
  decoder.emit(trap);
}

std::vector<Parameter> parameters_in(Decoder& decoder, const ptx::Operand& list) {
  std::vector<Parameter> parameters;
  for (const ptx::Operand& part : list.parts) {
    if (part.kind != Kind::kVariable) decoder.refuse("its arguments are not .param variables");
    parameters.push_back({decoder.routine().variable_offsets[part.index] / 4,
                          rows_of(decoder.routine(), part.index)});
  }
  return parameters;
}

// An optimizer turns recursion into a loop if all that is left to do after the call is to return
// its result, perhaps after one integer operation whose order does not matter.
bool is_tail_call(const ptx::Function& function, const ptx::Statement* at) {
  unsigned operations = 0;
  for (int step = 0; step < 16 && !(++at)->guard && operations <= 1; ++step) {
    const std::string_view name = at->name();
    if (name == "ret") return true;
    if (name == "bra" && at->operands[0].kind == Kind::kLabel && at->operands[0].index > 0) {
      at = &function.statements[at->operands[0].index - 1];
    } else if ((name == "add" || name == "mul" || name == "and" || name == "or" || name == "xor") &&
               at->opcode.find(".f") == std::string_view::npos) {
      ++operations;
    } else if (name != "mov" && name != "cvt" && name != "emulator" &&
               at->opcode.find(".param") != 2) {
      break;
    }
  }
  return false;
}

void decode_call(Decoder& decoder) {
  decoder.take("uni");
  Call call;
  call.is_tail_call = is_tail_call(*decoder.routine().function, &decoder.statement());
  std::size_t next = 0;
  if (decoder.operand(next).kind == Kind::kList)
    call.results = parameters_in(decoder, decoder.operand(next++));
  const ptx::Operand& target = decoder.operand(next++);
  if (next < decoder.operand_count())
    call.arguments = parameters_in(decoder, decoder.operand(next));

  Handler handler = call_through_pointer;
  Slot pointer{};
  if (target.kind != Kind::kSymbol) {
    pointer = decoder.source(target, ptx::Type::kU64);
  } else if ((call.built_in = built_in_function(target.name)) != nullptr) {
    handler = call_built_in;
  } else {
    handler = call_directly;
    call.function = decoder.program().linker().find(*decoder.routine().symbol->module, target.name);
    if (call.function == nullptr || call.function->function == nullptr)
      decoder.refuse(text("no file of the program defines the device function '",
                          source_name(target.name), "'"));
  }
  Instruction& instruction = decoder.emit(handler, {pointer});
  instruction.variant = decoder.routine().calls++;
  instruction.details = decoder.keep(std::move(call));
}

}  // namespace

void add_control_flow(InstructionSet& set) {
  set["bra"] = decode_bra;
  set["brx.idx"] = decode_brx;
  set["call"] = decode_call;
  set["ret"] = [](Decoder& decoder) {
    decoder.take("uni");
    decoder.emit(decoder.routine().function->is_kernel ? exit_thread : return_to_caller);
  };
  set["exit"] = [](Decoder& decoder) { decoder.emit(exit_early); };
  set["emulator.return_early"] = [](Decoder& decoder) { decoder.emit(note_early_return); };
  set["trap"] = set["brkpt"] = [](Decoder& decoder) { decoder.emit(trap); };
  set["nanosleep.u32"] = [](Decoder& decoder) {
    decoder.emit(nap, {decoder.source(0, ptx::Type::kU32)});
  };
}

}  // namespace emulator
