/* Stands in for a shell on Windows, where a real one takes seconds to start under Wine. It knows one command, that of
 * a label: `echo LABEL >> FILE`. Any other does nothing and succeeds, and so does every command given to `true`. */
#include <stdio.h>
#include <string.h>

int main(int count, char **words) {
  char label[256], path[1024];
  const char *echo = strstr(words[count - 1], "echo ");
  if (strstr(words[0], "true") || !echo || sscanf(echo, "echo %255s >> %1023s", label, path) != 2) return 0;
  FILE *log = fopen(path, "ab");
  return !log || fprintf(log, "%s\n", label) < 0 || fclose(log);
}
