/* Does what a runtime does with a kernel's object: loads each file that is named, runs its
   testkernel, and unloads it. Prints the kernel's buffer. */
#include <dlfcn.h>
#include <stdio.h>

enum { buffer_words = 38 };

void after_unloading(void) {}

int main(int argc, char** argv) {
  for (int at = 1; at < argc; ++at) {
    void* object = dlopen(argv[at], RTLD_NOW);
    if (!object) {
      fprintf(stderr, "cldbg: stage launch: %s\n", dlerror());
      return 2;
    }
    unsigned buffer[buffer_words] = {0};
    ((void (*)(unsigned*))dlsym(object, "testkernel"))(buffer);
    for (int word = 0; word < buffer_words; ++word)
      printf("%x ", buffer[word]);
    printf("\n");
    dlclose(object);
    after_unloading();
  }
  return 0;
}
