#include "lib/source/client.hpp"

#include "lib/process/process.hpp"
#include "lib/support/error.hpp"
#include "lib/support/layout.hpp"
#include "lib/support/text.hpp"

namespace cldbg {

SourceInfo inspect_source(const std::filesystem::path& file,
                          const std::vector<std::string>& build_options) {
  Process inspector{.words = {tools_folder() / "cldbg-inspect", file}, .timeout = Seconds(120)};
  inspector.words.insert(inspector.words.end(), build_options.begin(), build_options.end());
  const ProcessResult result = run_process(inspector);
  if (result.status == exit_cannot_run)
    throw Error(std::string(trim(result.err)));
  if (!result.ok())
    throw Error(file.string() + ": libclang " + result.describe() + "\n" + result.err);
  return source_info_from_json(result.out);
}

} // namespace cldbg
