/* Prints LLVM bitcode as text: "cldbg-read-bitcode LIBRARY FILE...", with a NUL byte between two
   files' texts. A runtime brings the LLVM library that reads its bitcode, but often no llvm-dis.
   This is a program of its own, because LLVM ends a process that gives it damaged bitcode. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

static void fail(const char* cause) {
  fprintf(stderr, "cldbg-read-bitcode: %s\n", cause);
  exit(2);
}

static void* function_in(void* library, const char* name) {
  void* function = dlsym(library, name);
  if (!function)
    fail(dlerror());
  return function;
}

int main(int count, char** words) {
  if (count < 3)
    fail("it needs an LLVM library and a file");
  void* library = dlopen(words[1], RTLD_LAZY);
  if (!library)
    fail(dlerror());
  /* These belong to LLVM's C interface, which is stable. */
  void* (*create_context)(void);
  int (*read_file)(const char* path, void** buffer, char** message);
  int (*parse)(void* context, void* buffer, void** module, char** message);
  char* (*print)(void* module);
  *(void**)&create_context = function_in(library, "LLVMContextCreate");
  *(void**)&read_file = function_in(library, "LLVMCreateMemoryBufferWithContentsOfFile");
  *(void**)&parse = function_in(library, "LLVMParseIRInContext");
  *(void**)&print = function_in(library, "LLVMPrintModuleToString");

  for (int at = 2; at < count; ++at) {
    void *buffer = NULL, *module = NULL;
    char* message = NULL;
    if (read_file(words[at], &buffer, &message) ||
        parse(create_context(), buffer, &module, &message))
      fail(message);
    if (at > 2)
      putchar(0);
    fputs(print(module), stdout);
  }
  return ferror(stdout) || fclose(stdout) != 0;
}
