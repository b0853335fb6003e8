// A source file before it is preprocessed, and the places of its lines afterwards.
//
// Clang's preprocessor reports only the lines that #line directives claim. A debugger must show the
// lines where the text is. So each directive gets a tag as its file name, which comes back in the
// output and tells where that directive stands; __LINE__ keeps its value.
#pragma once

#include "lib/opencl/source/inspect/answers.hpp"

namespace cldbg {

// The identifiers in TEXT, outside its comments and literals.
Names names_in(std::string_view text);

// Those in the conditions of its #if and kin.
Names names_in_conditions(std::string_view text);

class SourceLines {
public:
  // The text to preprocess in FILE's place: with tags, and with a line's end after a comment or a
  // backslash made plain, as Clang would print what follows it on the line before.
  std::string prepare(const std::string& file, std::string_view text);
  // NAME is what __FILE__ gives, and what a debugger shows where no origin does.
  void describe(const std::string& file, const std::string& name, std::vector<Origin> origins);

  // Takes the next line of Clang's output. If it is a line marker, it follows it and returns true.
  bool follow(std::string_view line);
  // Of the line last taken:
  std::string physical_file() const { return stack_.back().file; }
  Origin origin() const; // Only its file and line.
  std::string without_tags(std::string line) const;

  // A message of Clang's with the user's file names and lines.
  std::string in_users_terms(const std::string& message) const;

private:
  struct Directive {
    std::string file;
    std::size_t next_line = 0;
    std::optional<std::string> name;
  };
  struct Description {
    std::string name;
    std::vector<Origin> origins;
  };
  struct OpenFile {
    std::string file;
    std::string marker_name;  // As in the last line marker.
    std::string claimed_name; // What __FILE__ gives.
    long claimed_line = 0;
    long shift = 0; // From the claimed line to the physical one.
    std::vector<Origin> origins;
  };

  std::string tag_directive(const std::string& file, std::string_view code, std::size_t next_line);
  OpenFile open(const std::string& file) const;
  void apply(const Directive& directive, long claimed_line);

  std::vector<Directive> directives_;
  std::map<std::string, Description> descriptions_;
  std::vector<OpenFile> stack_;
  // The shift that each directive has brought about.
  std::map<std::string, OpenFile> after_tag_;
};

} // namespace cldbg
