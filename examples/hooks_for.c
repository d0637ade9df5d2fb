/* Prints, as JSON, the hooks that Copilot would run in a folder for one event and tool.
 *
 *     make c-library
 *     cc -Iinclude examples/hooks_for.c target/debug/libkendex_copilot.a -lpthread -ldl -lm -o hooks_for
 *     ./hooks_for . preToolUse bash
 *
 * A real program would use its JSON library. This one needs only to quote strings and unwrap answers.
 */
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kendex_copilot.h"

static const char OK[] = "{\"ok\":";

static void put_member(FILE *json, const char *key, const char *text) {
    fprintf(json, "\"%s\":\"", key);
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        fprintf(json, *at < ' ' || *at == '"' || *at == '\\' ? "\\u%04x" : "%c", *at);
    }
    fputc('"', json);
}

/* Writes the operation's result to `out`, or its error to stderr. Returns whether it succeeded. */
static int put_result(FILE *out, const char *operation, const char *arguments) {
    char *answer = kendex_copilot_call(operation, arguments);
    int succeeded = strncmp(answer, OK, strlen(OK)) == 0;
    if (succeeded) {
        fwrite(answer + strlen(OK), 1, strlen(answer) - strlen(OK) - 1, out);
    } else {
        fprintf(stderr, "%s\n", answer);
    }
    kendex_copilot_string_free(answer);
    return succeeded;
}

int main(int argc, char **argv) {
    if (argc != 4) {
        fputs("usage: hooks_for DIR EVENT TOOL\n", stderr);
        return 2;
    }
    char *place = NULL, *question = NULL;
    size_t size;

    FILE *json = open_memstream(&place, &size);
    if (!json) return 1;
    fputc('{', json);
    put_member(json, "dir", argv[1]);
    fputc('}', json);
    fclose(json);

    json = open_memstream(&question, &size);
    if (!json) return 1;
    fputc('{', json);
    put_member(json, "event", argv[2]);
    fputc(',', json);
    put_member(json, "subject", argv[3]);
    fputs(",\"this\":", json);
    int succeeded = put_result(json, "resolve", place);
    fputc('}', json);
    fclose(json);

    succeeded = succeeded && put_result(stdout, "State.hooks_for", question);
    if (succeeded) putchar('\n');
    free(place);
    free(question);
    return !succeeded;
}
