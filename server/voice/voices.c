/* The engines that the flags enable. */
#include "server/voice/voices.h"

#include "base/report.h"
#include "server/voice/enabled.h"

#include <limits.h>
#include <unistd.h>

#define OWN_PROGRAM "/proc/self/exe"

static const struct {
    const char *name;
    bool needs_flag, needs_api_key;
} shipped[] = {
    {FLITE_COMMAND, false, false},
    {"espeak-ng", false, false},
    {"piper", true, false},
    {"openai", true, true},
};

Token path_stem(const char *path) {
    const char *base = basename(path);
    const char *dot = strrchr(base, '.');
    return (Token){base, dot && dot > base ? (size_t)(dot - base) : strlen(base)};
}

/* Where `meson install` puts it, or else beside the program, as in a build folder. */
static char *shipped_program(const char *name) {
    char folder[PATH_MAX] = "";
    if (strcmp(name, FLITE_COMMAND) == 0 || readlink(OWN_PROGRAM, folder, sizeof folder - 1) < 0) {
        return memory_copy_text(OWN_PROGRAM);
    }
    *basename(folder) = '\0';
    char *installed = memory_format("%s" BMLD_INSTALLED_ENGINES "/%s", folder, name);
    if (access(installed, F_OK) == 0) {
        return installed;
    }
    free(installed);
    return memory_format("%sengines/%s", folder, name);
}

VoiceEngine *voices_find_engine(const Voices *voices, Token name) {
    ARRAY_FOREACH(engine, voices->engines) {
        if (token_is(name, (*engine)->name)) {
            return *engine;
        }
    }
    return NULL;
}

static int find_shipped(Token name) {
    for (int i = 0; i < (int)COUNT_OF(shipped); i++) {
        if (token_is(name, shipped[i].name)) {
            return i;
        }
    }
    return NONE;
}

const char *voices_shipped_name(Token name) {
    int index = find_shipped(name);
    return index == NONE ? NULL : shipped[index].name;
}

/* Takes `program`. */
static VoiceEngine *add_engine(Voices *voices, Token name, char *program) {
    VoiceEngine *engine = memory_allocate(sizeof *engine);
    engine->name = memory_checked(strndup(name.text, name.length));
    ARRAY_PUSH(engine->command, program);
    ARRAY_PUSH(voices->engines, engine);
    return engine;
}

static VoiceEngine *enable_shipped(Voices *voices, int index) {
    const char *name = shipped[index].name;
    VoiceEngine *engine = voices_find_engine(voices, token_of(name));
    if (!engine) {
        engine = add_engine(voices, token_of(name), shipped_program(name));
        engine->needs_api_key = shipped[index].needs_api_key;
        if (strcmp(name, FLITE_COMMAND) == 0) {
            ARRAY_PUSH(engine->command, memory_copy_text(FLITE_COMMAND));
        }
    }
    return engine;
}

/* Returns NULL after setting the error. */
static VoiceEngine *enable(Voices *voices, const char *text) {
    if (!strchr(text, '/')) {
        int index = find_shipped(token_of(text));
        if (index == NONE) {
            voices->error = memory_format(
                "--voice: there is no engine \"%s\". The engines are flite, espeak-ng, piper and "
                "openai, or the path of your own, such as ./engine.py; a voice is ENGINE:NAME",
                excerpt(text).text);
        }
        return index == NONE ? NULL : enable_shipped(voices, index);
    }
    Token name = path_stem(text);
    VoiceEngine *engine = voices_find_engine(voices, name);
    if (find_shipped(name) != NONE || (engine && strcmp(engine->command.items[0], text) != 0)) {
        voices->error = memory_format("--voice: %s would have the name of another engine, %.*s; "
                                      "rename the file",
                                      text, (int)name.length, name.text);
        return NULL;
    }
    return engine ? engine : add_engine(voices, name, memory_copy_text(text));
}

static void add_flag(Voices *voices, const char *flag) {
    size_t length = strcspn(flag, ":");
    char *text = memory_checked(strndup(flag, length));
    VoiceEngine *engine = enable(voices, text);
    if (engine) {
        ARRAY_PUSH(voices->flags, (VoiceFlag){engine, flag + length + (flag[length] == ':')});
    }
    free(text);
}

/* If any of an engine's flags has a name, each gives it an argument. */
static void add_arguments(const Voices *voices, VoiceEngine *engine) {
    bool has_name = false;
    ARRAY_FOREACH(flag, voices->flags) {
        has_name |= flag->engine == engine && *flag->name;
    }
    ARRAY_FOREACH(flag, voices->flags) {
        if (has_name && flag->engine == engine) {
            ARRAY_PUSH(engine->command, memory_copy_text(flag->name));
        }
    }
}

Voices *voices_create(const char *const *flags, size_t count) {
    Voices *voices = memory_allocate(sizeof *voices);
    for (size_t i = 0; i < count && !voices->error; i++) {
        add_flag(voices, flags[i]);
    }
    if (count == 0) {
        add_flag(voices, FLITE_COMMAND);
    }
    voices->flagged_count = voices->engines.count;
    ARRAY_FOREACH(engine, voices->engines) {
        add_arguments(voices, *engine);
    }
    for (int i = 0; i < (int)COUNT_OF(shipped); i++) {
        if (!shipped[i].needs_flag) {
            enable_shipped(voices, i);
        }
    }
    return voices;
}

void voices_destroy(Voices *voices) {
    if (!voices) {
        return;
    }
    ARRAY_FOREACH(engine, voices->engines) {
        engine_clear(*engine);
        free(*engine);
    }
    free(voices->engines.items);
    free(voices->flags.items);
    free(voices->error);
    free(voices);
}
