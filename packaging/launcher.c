// The archive's kubectl-appset. It starts the real one in libexec/ with the loader and the libraries there, so
// that it needs nothing of the system, not even its C library. The environment is left alone: git and
// credential plugins, which we run, must get the system's libraries.

#include <err.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

enum { cannot_start = 2 };

static char* joined(const char* folder, const char* name) {
  char* path = malloc(strlen(folder) + strlen(name) + 2);
  if (!path) err(cannot_start, NULL);
  sprintf(path, "%s/%s", folder, name);
  return path;
}

int main(int count, char** arguments) {
  // Unlike /proc/self/exe, this is there in a chroot.
  char folder[PATH_MAX];
  if (!realpath((const char*)getauxval(AT_EXECFN), folder)) err(cannot_start, "cannot find its own folder");
  *strrchr(folder, '/') = '\0';

  // The loader would split a real path at a colon, so the libraries are named from the program.
  char* const start[] = {joined(folder, "libexec/ld.so"), "--inhibit-cache", "--library-path", "$ORIGIN",
                         joined(folder, "libexec/kubectl-appset")};
  const size_t start_count = sizeof start / sizeof *start;
  char** command = calloc(start_count + count + 1, sizeof *command);
  if (!command) err(cannot_start, NULL);
  memcpy(command, start, sizeof start);
  for (int index = 1; index < count; ++index) command[start_count + index - 1] = arguments[index];

  execv(command[0], command);
  err(cannot_start, "cannot run %s, which comes in the same archive", command[0]);
}
