#pragma once

#include "lib/opencl/source/inspect/fragments.hpp"
#include "lib/opencl/source/inspect/unit.hpp"

namespace cldbg {

// A compilation, preprocessed and parsed as its runtime would. All here may throw Unanswered.
class ParsedSource {
public:
  ParsedSource(const Compilation& compilation, const InspectRequest& request,
               const fs::path& scratch);

  const TranslationUnit& unit() const { return unit_; }
  const Dialect& dialect() const { return dialect_; }
  const std::string& options() const { return compilation_.options; }
  // As in SourceInfo.
  std::map<std::string, std::string> user_names() const;
  // As definitions.hpp says.
  std::string definitions() const;
  // Throws Error with libclang's first error, if it has one.
  void require_understood() const;
  std::vector<Expansion> expand(const std::vector<Fragment>& fragments,
                                const std::string& directives) const {
    return expand_fragments(source_, fragments, directives);
  }

  // Throws Error unless the runtime confirms the layouts of the kernels' parameters.
  SourceView plain_view() const;
  // EMITTED is what an emitter has made of the unit's text.
  SourceView view_of(const std::string& emitted) const;

private:
  SourceInfo info() const;
  void confirm_parameters() const;

  const Compilation& compilation_;
  const InspectRequest& request_;
  Preprocessed source_;
  Dialect dialect_;
  TranslationUnit unit_;
};

} // namespace cldbg
