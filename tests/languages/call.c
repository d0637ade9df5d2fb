/* Prints the answer of one operation: call OPERATION ARGUMENTS */
#include <stdio.h>

#include "kendex_copilot.h"

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    char *answer = kendex_copilot_call(argv[1], argv[2]);
    puts(answer);
    kendex_copilot_string_free(answer);
    return 0;
}
