/* The least that a harness can do: "least-client COMMANDS SHELL_COMMAND" starts gdb on a terminal,
   and sends each line of the file COMMANDS once gdb has prompted. It copies gdb's output, and
   judges nothing. */
#include <pty.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const char prompt[] = "(cldbg-gdb) ";
enum { prompt_length = sizeof prompt - 1 };

/* Returns false if gdb has ended. */
static bool await_prompt(int terminal) {
  char text[1 << 16]; /* It begins with the end of the last block, as a prompt may come in parts. */
  memset(text, 0, prompt_length);
  for (;;) {
    const ssize_t count = read(terminal, text + prompt_length, sizeof text - prompt_length);
    if (count <= 0)
      return false;
    fwrite(text + prompt_length, 1, count, stdout);
    memmove(text, text + count, prompt_length);
    if (memcmp(text, prompt, prompt_length) == 0)
      return true;
  }
}

int main(int argc, char** argv) {
  FILE* commands = argc == 3 ? fopen(argv[1], "r") : NULL;
  if (!commands) {
    fputs("usage: least-client COMMANDS SHELL_COMMAND\n", stderr);
    return 2;
  }
  struct termios settings = {.c_cflag = CS8 | CREAD | B38400, .c_cc[VMIN] = 1};
  int terminal = -1;
  const pid_t gdb = forkpty(&terminal, NULL, &settings, NULL);
  if (gdb == 0)
    execl("/bin/sh", "sh", "-c", argv[2], NULL);
  if (gdb <= 0) {
    perror("least-client");
    return 2;
  }
  char line[1 << 16];
  while (await_prompt(terminal) && fgets(line, sizeof line, commands))
    if (write(terminal, line, strlen(line)) < 0)
      return 2;
  dprintf(terminal, "with confirm off -- quit\n");
  while (await_prompt(terminal)) {
  }
  waitpid(gdb, NULL, 0);
  return 0;
}
