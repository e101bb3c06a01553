#include "harnessgen/campaign/corpus.h"

#include "harnessgen/report/merge.h"
#include "harnessgen/spec/values.h"
#include "harnessgen/toolchain/error.h"

namespace harnessgen::campaign {
namespace {

constexpr int kFormat = 1;

fs::path DescriptionOf(fs::path folder) { return folder += ".json"; }

}  // namespace

Corpus::Corpus(const fs::path& output, const Spec& spec)
    : folder_(output / "corpus" / spec.id / Fingerprint(EncodingSignature(spec.model)).substr(0, 8)),
      supersedes_(!fs::exists(folder_) && fs::exists(folder_.parent_path())) {
  fs::create_directories(folder_);
  DescribeFolder(folder_, spec);
}

std::vector<Bytes> Corpus::Load() const {
  std::vector<fs::path> files(fs::directory_iterator(folder_), fs::directory_iterator{});
  std::ranges::sort(files, {}, [](const fs::path& x) {
    return std::pair(!x.filename().native().starts_with(kFindingPrefix), x.native());
  });
  std::vector<Bytes> inputs;
  for (const fs::path& file : files) {
    if (file.filename().string().starts_with('.') || !fs::is_regular_file(file) || fs::file_size(file) > kMaxInput)
      continue;
    const std::string content = ReadFile(file);
    inputs.emplace_back(content.begin(), content.end());
  }
  return inputs;
}

void Corpus::Add(ByteView input) const {
  const fs::path file = folder_ / Fingerprint(AsText(input));
  if (!fs::exists(file)) WriteFile(file, AsText(input));
}

void Corpus::AddFinding(ByteView input) const {
  WriteFile(folder_ / (std::string(kFindingPrefix) + Fingerprint(AsText(input))), AsText(input));
}

void Corpus::MarkMinimal(const std::vector<Bytes>& inputs) const {
  std::string names;
  for (const Bytes& input : inputs) {
    Add(input);
    names += Fingerprint(AsText(input)) + '\n';
  }
  WriteFile(fs::path(folder_) += kMinimalListEnding, names);
}

void SaveInput(ByteView input, const Spec& spec, const fs::path& finding, const fs::path& output) {
  WriteFile(finding / "input", AsText(input));
  DescribeFolder(finding, spec);
  Corpus(output, spec).AddFinding(input);
}

void DescribeFolder(const fs::path& folder, const Spec& spec) {
  Model model = spec.model;
  model.words.clear();  // They need not be text, and mean nothing to a stored input.
  WriteJson(DescriptionOf(folder), {{"format", kFormat}, {"function", spec.name}, {"model", WriteTarget(model)}});
}

std::string ShowFile(const fs::path& file) {
  const fs::path input = fs::is_directory(file) && fs::exists(file / "input") ? file / "input" : file;
  const std::string content = ReadFile(input);
  // An engine keeps its inputs in folders of its own, below the one that is described.
  for (fs::path folder = fs::canonical(input).parent_path(); folder.has_relative_path();
       folder = folder.parent_path()) {
    if (!fs::exists(DescriptionOf(folder))) continue;
    const Json description = ReadJson(DescriptionOf(folder), kFormat);
    return ShowCall(description.at("function"), ReadModel(description.at("model").get<std::string>(), ""),
                    Bytes(content.begin(), content.end()), true);
  }
  throw Error("{} is not in a corpus, a finding or an emitted harness's folder, so nothing says what it means",
              file.string());
}

}  // namespace harnessgen::campaign
