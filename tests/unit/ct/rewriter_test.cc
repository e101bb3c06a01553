#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "harnessgen/ct/compile.h"
#include "harnessgen/ct/rewriter/probe_emitter.h"
#include "harnessgen/toolchain/error.h"

namespace harnessgen::ct {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::string Function(const std::string& body) { return ".text\n.type f,@function\nf:\n" + body + "\nret\n"; }

// The channel of each thing that the first instruction reveals, as the letters b, a and t, with its size.
std::string Reveals(const std::string& body) {
  const Listing listing = ReadListing(Function(body));
  if (listing.statements[0].instruction.unknown) return "unknown";
  std::string text;
  for (const Observation& seen : listing.statements[0].instruction.observations) {
    text += fmt::format("{}{} ", "bat"[int(seen.channel)], seen.value.bytes);
  }
  return text;
}

TEST(Instruction, RevealsWhatItsTimeDependsOn) {
  const std::pair<std::string, std::string> cases[] = {
      {"lea 4(%rdi,%rsi), %rax", ""},
      {"nopw (%rax,%rax)", ""},
      {"cmove %rsi, %rax", ""},
      {"cmove (%rsi), %rax", "a4 "},
      {"prefetcht0 (%rsi)", "a4 "},
      {"lock; xadd %eax, (%rdi)", "a4 "},
      {"jmp *8(,%rax,8)", "b8 a4 "},
      {"rep movsb", "a4 a4 t8 "},
      {"rep; stosq", "a4 t8 "},
      {".byte 0xf3, 0xa6", "a4 a4 t8 t8 "},
      {"xlatb", "a4 a1 "},
      {"btl %esi, (%rdi)", "a4 a4 "},
      {"divb %ah", "t1 t2 "},
      {"idivq (%rdi)", "a4 t8 t8 t8 "},
      {"divsd %xmm1, %xmm0", "t8 t8 "},
      {"vdivps (%rdi){1to16}, %zmm17, %zmm0{%k1}", "a4 t64 t4 "},
      {"vpgatherdq %xmm2, (%rdi,%xmm1,8), %xmm0", "a4 a8 a8 "},
      {"vpgatherqd (%rdi,%zmm20,4), %ymm0{%k1}", "a4 a64 a2 "},
      {"vpscatterdq %zmm0, (%rdi,%ymm1,8){%k2}", "a4 a32 a2 "},
      {"fdiv %st(1), %st", "unknown"},
      {"syscall", "unknown"},
      {".byte 0x0f, 0x04", "unknown"},
  };
  for (const auto& [body, expected] : cases) {
    EXPECT_EQ(Reveals(body), expected) << body;
    const Listing listing = ReadListing(Function(body));
    for (const Leakage leakage : {Leakage::kAddress, Leakage::kCache}) {
      EXPECT_THAT(EmitProbes(Function(body), listing, PlanProbes(listing, leakage), {}, {}), HasSubstr("ELF")) << body;
    }
  }
}

TEST(Listing, LeavesTablesInCodeAlone) {
  EXPECT_EQ(ReadListing(Function("lea 1f(%rip), %rax\ncall abort\n1: .long 0x0404040f")).statements.size(), 3);
}

TEST(Listing, RefusesWhatProbesWouldBreak) {
  for (const std::string body : {"jne .+5", ".byte 0x75, 0x00", "nop\n.long f"}) {
    EXPECT_THAT([&] { ReadListing(Function(body)); }, ThrowsMessage<Error>(HasSubstr("cannot be added to f"))) << body;
  }
  EXPECT_THAT([] { ReadListing("frobnicate %eax\n"); }, ThrowsMessage<Error>(HasSubstr("frobnicate")));
}

TEST(ProbePlan, RecordsARegisterOnceWhileItIsUnchanged) {
  const Listing listing = ReadListing(Function("mov (%rdi), %eax\nadd 4(%rdi), %eax\ninc %rdi\nadd (%rdi), %eax"));
  std::vector<size_t> readers;
  const ProbePlan plan = PlanProbes(listing, Leakage::kAddress);
  for (const auto& word : plan.blocks.at(0).words) readers.push_back(word.size());
  EXPECT_THAT(readers, ElementsAre(1, 2, 1));
  EXPECT_EQ(PlanProbes(listing, Leakage::kCache).blocks.at(0).addresses, 3);
}

RC_GTEST_PROP(ProbePlan, NeverBorrowsARegisterThatAnInstructionUses, ()) {
  const auto any = rc::gen::inRange(8, 16);
  std::string body;
  for (int count = *rc::gen::inRange(1, 40); count > 0; --count) {
    const char* form = *rc::gen::element("mov (%r{},%r{}), %r{}\n", "cmp %r{}, (%r{}); cmove %r{}, %rax\n",
                                         "mulx %r{}, %r{}, %r{}\n", "xor %r{}, %r{}; jne f; div %r{}\n");
    body += fmt::format(fmt::runtime(form), *any, *any, *any);
  }
  const Listing listing = ReadListing(Function(body));
  const ProbePlan plan = PlanProbes(listing, Leakage::kAddress);
  uint16_t borrowed = 0;
  const auto run_steps = [&](uint32_t time) {
    if (!plan.steps.contains(time)) return;
    for (const Step& step : plan.steps.at(time)) {
      borrowed = step.kind == Step::Kind::kGiveBack ? 0 : borrowed | step.cursor.bit() | step.scratch.bit();
      RC_ASSERT((borrowed & step.value.registers()) == 0);
    }
  };
  for (const Statement& statement : listing.statements) {
    run_steps(2 * statement.first_event);
    RC_ASSERT((borrowed & (statement.instruction.flow == Flow::kNext ? statement.instruction.uses : 0xffff)) == 0);
    run_steps(2 * statement.last_event + 1);
  }
}

TEST(Assembly, LosesOnlyItsDebugInformation) {
  EXPECT_EQ(WithoutDebugInformation("\t.file 1 \"a.c\"\n\t.local x\n\t.loc 1 2 view -0\n\tret\n"
                                    "\t.section\t.debug_info\n\t.long 7\n\t.section .note\n\t.byte 1"),
            "\t.local x\n\tret\n\t.section .note\n\t.byte 1");
}

}  // namespace
}  // namespace harnessgen::ct
