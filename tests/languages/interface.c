/* Checks the C interface's own rules, and exits with the number of checks that failed. */
#include <stdio.h>
#include <string.h>

#include "kendex_copilot.h"

static int failures;

static void expect(char *answer, const char *part) {
    if (!strstr(answer, part)) {
        fprintf(stderr, "expected %s in %s\n", part, answer);
        failures++;
    }
    kendex_copilot_string_free(answer);
}

static void bad_input_is_an_error(void) {
    expect(kendex_copilot_call(NULL, "{}"), "{\"error\":{\"code\":\"invalid-input\",\"message\":\"`operation` is null");
    expect(kendex_copilot_call("parse_agent", NULL), "`arguments` is null");
    expect(kendex_copilot_call("\xff", "{}"), "`operation` is not UTF-8");
    expect(kendex_copilot_call("parse_agent", "{\"text\": \"\xff\"}"), "`arguments` is not UTF-8");
    expect(kendex_copilot_call("parse_agent", "[]"), "not a JSON object");
    expect(kendex_copilot_call("parse_agent", "{}"), "`text` is required");
    expect(kendex_copilot_call("parse_agent", "{\"text\": \"\", \"txet\": \"\"}"), "no parameter `txet`");
    expect(kendex_copilot_call("parse_agnet", "{}"), "no operation `parse_agnet`");
    kendex_copilot_string_free(NULL);
    kendex_copilot_object_free(NULL);
}

static void a_zero_byte_does_not_cut_an_answer_short(void) {
    expect(kendex_copilot_call("parse_instruction", "{\"text\": \"a\\u0000b\"}"), "\"a\\u0000b\"");
}

static void an_object_keeps_state_between_calls(void) {
    const uint8_t line[] = "{\"type\":\"caf\xc3\xa9\"}\n";
    const size_t last = sizeof line - 2;
    KendexCopilotObject *decoder = kendex_copilot_object_new();

    expect(kendex_copilot_call("StreamDecoder.new", "{}"), "needs an object");
    expect(kendex_copilot_call("StreamDecoder.finish", "{}"), "the object is missing");
    expect(kendex_copilot_call_with("StreamDecoder.finish", "{}", decoder, NULL, 0), "the object is missing");
    expect(kendex_copilot_call_with("StreamDecoder.new", "{}", decoder, NULL, 0), "{\"ok\":null}");
    expect(kendex_copilot_call_with("Transcript.take_text", "{}", decoder, NULL, 0), "of another type");
    expect(kendex_copilot_call_with("StreamDecoder.feed", "{}", decoder, NULL, 1), "`bytes` is null");
    for (size_t at = 0; at < last; at++) {
        expect(kendex_copilot_call_with("StreamDecoder.feed", "{}", decoder, line + at, 1), "{\"ok\":[]}");
    }
    expect(kendex_copilot_call_with("StreamDecoder.feed", "{}", decoder, line + last, 1), "caf\xc3\xa9");

    expect(kendex_copilot_call_with("panic", "{}", decoder, NULL, 0), "{\"error\":{\"code\":\"internal\"");
    expect(kendex_copilot_call_with("StreamDecoder.finish", "{}", decoder, NULL, 0), "empty");
    kendex_copilot_object_free(decoder);
}

static void bytes_cross_without_an_object(void) {
    const uint8_t output[] = "{\"permissionDecision\": \"ask\"}";
    const char *arguments = "{\"event\": \"preToolUse\", \"exit_code\": 0}";
    expect(kendex_copilot_call_with("interpret_hook_output", arguments, NULL, output, sizeof output - 1), "\"decision\":\"ask\"");
}

int main(void) {
    bad_input_is_an_error();
    a_zero_byte_does_not_cut_an_answer_short();
    an_object_keeps_state_between_calls();
    bytes_cross_without_an_object();
    return failures;
}
