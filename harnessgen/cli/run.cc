#include "harnessgen/cli/run.h"

#include "harnessgen/report/baseline.h"
#include "harnessgen/report/merge.h"
#include "harnessgen/report/terminal.h"
#include "harnessgen/toolchain/error.h"
#include "harnessgen/toolchain/git.h"
#include "harnessgen/toolchain/installation.h"
#include "harnessgen/toolchain/process.h"

namespace harnessgen::cli {
namespace {

Option BaselineOption(std::string* file) {
  return {"--baseline", "FILE", fmt::format("The accepted findings (default: {})", kBaselineName), file};
}

const std::string& TextOf(const Command& command, std::string_view option) {
  return *std::get<std::string*>(command.Find(option)->value);
}

// The same for all shards of one run.
std::string Settings(const Command& command) {
  Json values = {Version(), *command.after_dashes};
  for (const Option& option : command.options) {
    if (option.Is("output") || option.Is("shard") || option.Is("jobs")) continue;
    std::visit([&](const auto* value) { values.push_back(*value); }, option.value);
  }
  return Fingerprint(values.dump(-1, ' ', false, Json::error_handler_t::replace));
}

Report Examine(const Check& check) {
  try {
    return check.examine();
  } catch (const NothingToCheck& idle) {
    return {.check = check.run.name, .extra = {{"idle", idle.what()}}};
  }
}

int Run(const Check& check, const std::string& baseline_file) {
  const fs::path output = TextOf(check.run, "output");
  const std::string& shard = TextOf(check.run, "shard");
  const Json baseline = ReadBaseline(baseline_file);
  const FolderLock lock(output);
  if (fs::exists(output / "report.json")) WriteFile(output / kUnfinishedMark, "");
  Json run = Json::object();
  if (!shard.empty()) run = {{"shard", shard}, {"settings", Settings(check.run)}, {"revision", Revision()}};
  if (const std::string& changed = TextOf(check.run, "changed"); !changed.empty()) run["changed"] = changed;

  Report report = Examine(check);
  if (Interrupted()) run["interrupted"] = true;
  report.extra.update(run);
  // Whoever ends a run by hand wants what it has. A scheduler that ends a shard will run it again.
  const bool cut_short = Interrupted() && !shard.empty();
  if (cut_short) WriteFile(output / kUnfinishedMark, "");
  ApplyBaseline(baseline, report);
  const int status = Conclude(report, output, check.print);
  if (cut_short) throw Error("shard {} was interrupted; run it again, and it resumes", shard);
  fs::remove(output / kUnfinishedMark);
  return status;
}

}  // namespace

Command RunCommand(const Check& check) {
  Command command = check.run;
  const auto baseline = std::make_shared<std::string>();
  command.options.push_back(BaselineOption(baseline.get()));
  command.run = [check, baseline] { return Run(check, *baseline); };
  return command;
}

Command MergeCommand() {
  struct Request {
    std::vector<std::string> folders;
    std::string output = "harnessgen-out", baseline;
  };
  const auto request = std::make_shared<Request>();
  return {.name = "merge",
          .summary = "Join the output folders of a run's shards into one report and a minimal corpus",
          .options = {{"folders", "DIR", "The shards' output folders", &request->folders},
                      {"-o,--output", "DIR", "The output folder (default: harnessgen-out)", &request->output},
                      BaselineOption(&request->baseline)},
          .run = [request] {
            if (request->folders.empty()) throw Error("merge needs the output folders of the shards");
            const Json baseline = ReadBaseline(request->baseline);
            const FolderLock lock(request->output);
            Report report = Merge(request->folders, request->output);
            ApplyBaseline(baseline, report);
            return Conclude(report, request->output);
          }};
}

Command AcceptCommand() {
  struct Request {
    std::vector<std::string> folders;
    std::string reason, baseline{kBaselineName};
  };
  const auto request = std::make_shared<Request>();
  return {.name = "accept",
          .summary = "Add findings to the baseline, so that they no longer fail a run",
          .options = {{"findings", "FOLDER", "A folder under OUTPUT/findings, or OUTPUT for all its new findings",
                       &request->folders},
                      {"--reason", "TEXT", "Why they are acceptable", &request->reason},
                      BaselineOption(&request->baseline)},
          .run = [request] {
            std::vector<Finding> findings;
            for (const fs::path folder : request->folders) {
              if (DescribesFolder(folder)) continue;
              if (!fs::exists(folder / "report.json")) {
                findings.push_back(LoadFinding(folder).finding);
                continue;
              }
              std::ranges::copy(ReadReport(folder / "report.json").findings, std::back_inserter(findings));
            }
            if (request->folders.empty()) throw Error("accept needs a folder under OUTPUT/findings, or OUTPUT");
            Accept(findings, request->reason, request->baseline);
            fmt::print("Accepted {} in {}\n", Counted(findings.size(), "finding"), request->baseline);
            return 0;
          }};
}

}  // namespace harnessgen::cli
