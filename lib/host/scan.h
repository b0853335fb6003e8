/* Tells comments and literals from code. It is C because the host library needs it too; C++ uses
   it through lib/opencl/clc/scanner.hpp. Lines may end in LF, CRLF or CR. */
#ifndef CLDBG_HOST_SCAN_H
#define CLDBG_HOST_SCAN_H

#include <stddef.h>

typedef enum cldbg_piece_kind {
  CLDBG_PIECE_BLANK,         /* One character of white space. */
  CLDBG_PIECE_CODE,          /* One other character, or a backslash with the line end after it. */
  CLDBG_PIECE_LITERAL,       /* In quotes of either kind. If unclosed, up to the line's end. */
  CLDBG_PIECE_LINE_COMMENT,  /* With the lines that a backslash joins to it. */
  CLDBG_PIECE_BLOCK_COMMENT, /* If unclosed, up to the text's end. */
} cldbg_piece_kind;

/* The length of the backslash and line end at AT, or 0. */
static inline size_t cldbg_splice_length(const char* at, const char* end) {
  if (end - at < 2 || at[0] != '\\' || (at[1] != '\n' && at[1] != '\r'))
    return 0;
  return end - at > 2 && at[1] == '\r' && at[2] == '\n' ? 3 : 2;
}

/* The end of a literal that the quote CLOSER closes, or of a line comment if CLOSER is 0. */
static inline const char* cldbg_end_in_line(const char* at, const char* end, char closer) {
  while (at < end && *at != '\n' && *at != '\r') {
    const size_t splice = cldbg_splice_length(at, end);
    if (splice)
      at += splice;
    else if (closer && *at == closer)
      return at + 1;
    else
      at += closer && *at == '\\' && at + 1 < end ? 2 : 1;
  }
  return at;
}

/* The end of the piece that starts at AT, which lies before END. */
static inline const char* cldbg_scan_piece(const char* at, const char* end,
                                           cldbg_piece_kind* kind) {
  if (end - at > 1 && at[0] == '/' && at[1] == '/') {
    *kind = CLDBG_PIECE_LINE_COMMENT;
    return cldbg_end_in_line(at + 2, end, 0);
  }
  if (end - at > 1 && at[0] == '/' && at[1] == '*') {
    *kind = CLDBG_PIECE_BLOCK_COMMENT;
    for (at += 2; end - at > 1; ++at)
      if (at[0] == '*' && at[1] == '/')
        return at + 2;
    return end;
  }
  if (*at == '"' || *at == '\'') {
    *kind = CLDBG_PIECE_LITERAL;
    return cldbg_end_in_line(at + 1, end, *at);
  }
  *kind = *at == ' ' || (*at >= '\t' && *at <= '\r') ? CLDBG_PIECE_BLANK : CLDBG_PIECE_CODE;
  const size_t splice = cldbg_splice_length(at, end);
  return at + (splice ? splice : 1);
}

#endif
