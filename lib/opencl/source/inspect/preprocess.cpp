#include "lib/opencl/source/inspect/preprocess.hpp"

#include "lib/base/process/process.hpp"
#include "lib/base/support/error.hpp"
#include "lib/base/support/text.hpp"
#include "lib/opencl/source/build_options.hpp"
#include "lib/opencl/source/inspect/clang_files.hpp"
#include "lib/opencl/source/inspect/runtime_names.hpp"
#include "lib/opencl/source/inspect/source_lines.hpp"
#include "lib/opencl/source/line_directive.hpp"

#include <algorithm>

namespace cldbg {
namespace {

constexpr Seconds time_limit{60};

// Lines, with the directives that put each at its place.
class PlacedText {
public:
  void add(const Origin& origin, const std::string& line) {
    constexpr std::size_t max_empty_lines = 8;
    if (origin.file != file_ || origin.line < line_ || origin.line > line_ + max_empty_lines)
      text += line_directive(origin.file, origin.line);
    else
      text.append(origin.line - line_, '\n');
    text += line + "\n";
    file_ = origin.file;
    line_ = origin.line + 1;
  }

  std::string text;

private:
  std::string file_;
  std::size_t line_ = 0;
};

// The name after "#define " or "#undef ".
std::string macro_in(std::string_view directive) {
  const std::string_view rest = directive.substr(directive.find(' ') + 1);
  return std::string(rest.substr(0, rest.find_first_of(" (")));
}

// The names that an #if has taken for 0, of which -Wundef tells.
Names names_evaluated_in(std::string_view messages) {
  Names names;
  for (const std::string_view line : split(messages, '\n'))
    if (const std::size_t end = line.rfind("' is not defined, evaluates to 0"); end != line.npos) {
      const std::size_t start = line.rfind('\'', end - 1) + 1;
      names.merge(names_in(line.substr(start, end - start)));
    }
  return names;
}

// Turns Clang's output, which has the definitions of macros too, into Preprocessed::text.
class OutputReader {
public:
  OutputReader(SourceLines& lines, const RuntimeMacros& runtime, const fs::path& prelude)
      : lines_(lines), runtime_(runtime), prelude_(prelude) {}

  void read(std::string_view line) {
    const bool is_marker = lines_.follow(line);
    const std::string file = lines_.physical_file();
    const bool is_users = !file.starts_with('<') && file != prelude_;
    if (is_marker && is_users && std::ranges::count(files, file) == 0)
      files.push_back(file);
    if (is_marker || trim(line).empty())
      return;
    if (line.starts_with("#define ") || line.starts_with("#undef "))
      read_definition(line, is_users);
    else if (trim(line).starts_with("#pragma "))
      read_pragma(std::string(trim(line)));
    else
      add(lines_.without_tags(std::string(line)));
  }

  PlacedText placed;
  std::vector<std::string> files; // The main one first.
  Names source_macros;
  std::vector<MacroChange> macro_changes;

private:
  void add(const std::string& line) { placed.add(lines_.origin(), line); }

  void read_definition(std::string_view line, bool is_users) {
    const std::string name = macro_in(line);
    macro_changes.push_back({placed.text.size(), std::string(line)});
    if (line.starts_with("#define ") && (is_users || !runtime_.defines(name)))
      definitions_[name] = line;
    else
      definitions_.erase(name);
    if (!is_users)
      return;
    source_macros.insert(name);
    // From here on, the runtime's macro must not touch this name.
    if (runtime_.defines(name))
      add("#undef " + name);
  }

  // The preprocessor leaves a pragma's macros to the compiler, as in "#pragma unroll TILE".
  void read_pragma(const std::string& line) {
    const bool is_message =
        line.starts_with("#pragma message") || line.starts_with("#pragma GCC w");
    const bool adds_warning = line.find(" diagnostic warning ") != line.npos ||
                              line.find(" diagnostic error ") != line.npos;
    if (is_message || adds_warning)
      return;
    Names needed;
    if (!line.starts_with("#pragma OPENCL ") && !line.starts_with("#pragma STDC "))
      add_macros_of(line, needed);
    for (const std::string& name : needed)
      add(definitions_.at(name));
    add(line);
    // Code that is added to a block must follow these, so they leave an empty line for it.
    if (line.find("FP_CONTRACT") != line.npos || line.starts_with("#pragma clang fp "))
      add("");
    for (const std::string& name : needed)
      add("#undef " + name);
  }

  void add_macros_of(const std::string& text, Names& macros) const {
    for (const std::string& name : names_in(text))
      if (definitions_.contains(name) && macros.insert(name).second)
        add_macros_of(definitions_.at(name), macros);
  }

  SourceLines& lines_;
  const RuntimeMacros& runtime_;
  std::string prelude_;
  std::map<std::string, std::string> definitions_;
};

class Preprocessor {
public:
  Preprocessor(const Compilation& compilation, const InspectRequest& request,
               const fs::path& scratch)
      : scratch_(scratch), options_(read_build_options(compilation.options)),
        names_(options_, request) {
    const fs::path folder = scratch / "source";
    const std::string name =
        compilation.origins.empty() ? "program.cl" : compilation.origins[0].file;
    main_file_ = folder / "cldbg-program.cl";
    add_text(main_file_, name, compilation.text, compilation.origins);
    for (const auto& [header, text] : compilation.headers) {
      const fs::path relative = fs::path(header).lexically_normal();
      if (relative.empty() || relative.is_absolute() || *relative.begin() == "..")
        throw Error("the header name '" + header + "' is not a plain relative path");
      const auto origins = compilation.header_origins.find(header);
      add_text(folder / relative, header, text,
               origins == compilation.header_origins.end() ? std::vector<Origin>()
                                                           : origins->second);
    }
  }

  // An answer may open another header, with more names to ask about. The first pass comes before
  // any question, so that one probe usually serves the source and all its headers.
  Preprocessed run() {
    for (;;) {
      const std::string prelude = names_.prelude();
      const std::size_t replaced = replacements_.size();
      write_file(scratch_ / "prelude.h", prelude);
      const ProcessResult result = run_clang();
      SourceLines lines = lines_;
      OutputReader output(lines, names_.runtime(), scratch_ / "prelude.h");
      for (const std::string_view line : split(result.out, '\n'))
        if (!line.empty() || !output.files.empty())
          output.read(line);
      for (const std::string& file : output.files)
        add_header(file);
      names_.add_mentioned(names_in(output.placed.text));
      names_.add_evaluated(names_evaluated_in(result.err));
      names_.require_answers();
      if (names_.prelude() != prelude || replacements_.size() != replaced)
        continue;
      if (!result.ok())
        throw Error(lines.in_users_terms(first_error(result.err)));
      return {std::move(output.placed.text),
              names_.runtime(),
              names_.option_macros(),
              output.source_macros,
              {output.files.begin() + 1, output.files.end()},
              names_.runtime().has_runtime() ? "" : first_guess(output.source_macros),
              std::move(output.macro_changes)};
    }
  }

private:
  void note_names(const std::string& text) {
    names_.add_mentioned(names_in(text));
    if (!names_.runtime().has_runtime())
      tested_.merge(names_in_conditions(text));
  }

  void add_text(const fs::path& file, const std::string& name, const std::string& given,
                const std::vector<Origin>& origins) {
    const std::string text = normalize_text(given);
    fs::create_directories(file.parent_path());
    write_file(file, lines_.prepare(file, text));
    lines_.describe(file, name, origins);
    known_files_.insert(file);
    note_names(text);
  }

  void add_header(const std::string& file) {
    if (!known_files_.insert(fs::path(file).lexically_normal()).second)
      return;
    const std::string text = read_text(file);
    note_names(text);
    if (const std::string prepared = lines_.prepare(file, text); prepared != text) {
      const fs::path copy = scratch_ / ("header-" + std::to_string(replacements_.size()));
      write_file(copy, prepared);
      replacements_.push_back(file + ";" + copy.string());
    }
  }

  ProcessResult run_clang() const {
    // Every runtime looks in the current folder before those of -I.
    Process clang = {.words = {clang_program(), "-cc1", "-E", "-dD", "-undef", "-xcl",
                               "-cl-std=" + names_.runtime().language(), "-Wno-everything",
                               "-Wundef", "-fno-caret-diagnostics", "-fno-show-column", "-include",
                               scratch_ / "prelude.h", "-I", main_file_.parent_path(), "-I", "."},
                     .timeout = time_limit,
                     .capture_limit = max_text_bytes};
    for (const BuildOption& option : options_)
      if (option.kind == BuildOption::Kind::include_folder)
        clang.words.insert(clang.words.end(), {"-I", option.value});
    for (const std::string& replacement : replacements_)
      clang.words.insert(clang.words.end(), {"-remap-file", replacement});
    clang.words.push_back(main_file_);
    ProcessResult result = run_process(clang);
    if (result.status < 0 || !result.out.starts_with("# 1 \""))
      throw Error("Clang's preprocessor " + result.describe() + ": " + first_error(result.err));
    return result;
  }

  std::string first_guess(const Names& source_macros) const {
    for (const std::string& name : tested_)
      if ((name.starts_with("__") || name.starts_with("cl_") || name.starts_with("CL_")) &&
          !source_macros.contains(name) && !names_.option_macros().contains(name))
        return name;
    return "";
  }

  fs::path scratch_;
  fs::path main_file_;
  std::vector<BuildOption> options_;
  RuntimeNames names_;
  SourceLines lines_;
  Names known_files_;
  Names tested_;
  std::vector<std::string> replacements_; // "HEADER;COPY" for each header that needs tags.
};

} // namespace

Preprocessed preprocess(const Compilation& compilation, const InspectRequest& request,
                        const fs::path& scratch) {
  return Preprocessor(compilation, request, scratch).run();
}

std::string without_line_directives(std::string_view text) {
  std::string result;
  for (const std::string_view line : split(text, '\n')) {
    const bool is_empty = line.empty() || line.starts_with("#line ");
    if (!is_empty)
      result.append(line).append("\n");
    else if (!result.empty() && !result.ends_with("\n\n"))
      result += "\n";
  }
  return result;
}

} // namespace cldbg
