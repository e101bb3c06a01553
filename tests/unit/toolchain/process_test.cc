#include "harnessgen/toolchain/process.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "harnessgen/toolchain/error.h"

namespace harnessgen {
namespace {

TEST(Process, KeepsStatusAndBothOutputs) {
  const Exit exit = harnessgen::Run(
      {.arguments = {"sh", "-c", "echo $WORD; echo bad >&2; exit 3"}, .environment = {{"WORD", "good"}}});
  EXPECT_EQ(exit.status, 3);
  EXPECT_EQ(exit.out, "good\n");
  EXPECT_EQ(exit.err, "bad\n");
}

TEST(Process, KillsAtTheLimit) {
  EXPECT_TRUE(harnessgen::Run({.arguments = {"sleep", "60"}}, Seconds(0.01)).timed_out);
}

TEST(Process, NamesAMissingProgram) { EXPECT_THROW(harnessgen::Run({.arguments = {"no-such-program"}}), Error); }

TEST(Shell, QuotedWordsStayText) {
  EXPECT_TRUE(rc::check([](const std::string& word) {
    RC_ASSERT(harnessgen::Run({.arguments = {"sh", "-c", ShellJoin({"printf", "%s", word})}}).out == word);
  }));
}

TEST(Shell, SplitsAtSpacesOutsideQuotes) {
  EXPECT_EQ(ShellSplit(R"(a={0} $HOME * "b\"\n" '' c\ d)"),
            (std::vector<std::string>{"a={0}", "$HOME", "*", "b\"\\n", "", "c d"}));
  EXPECT_EQ(ShellSplit("gcc  -O2 '-DA=b c'"), (std::vector<std::string>{"gcc", "-O2", "-DA=b c"}));
}

TEST(FolderLock, RefusesASecondRun) {
  const ScratchFolder folder;
  const FolderLock first(folder.path());
  EXPECT_THROW(FolderLock{folder.path()}, Error);
}

}  // namespace
}  // namespace harnessgen
