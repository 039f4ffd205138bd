/* Lists the enabled voices, and chooses one for a speech. */
#include "base/report.h"
#include "server/voice/enabled.h"
#include "server/voice/voices.h"

#include <assert.h>

/* ---- Voices by name ---- */

typedef struct {
    VoiceEngine *engine;
    const char *name;
    const cJSON *tags; /* the first of its languages; NULL if there is no such voice */
} Voice;

static Voice voice_of(VoiceEngine *engine, const cJSON *entry) {
    return (Voice){engine, cJSON_GetObjectItemCaseSensitive(entry, "name")->valuestring,
                   cJSON_GetObjectItemCaseSensitive(entry, "lang")->child};
}

static bool is_any(const char *text) {
    return strcmp(text, ANY) == 0;
}

static char *learn_voices(VoiceEngine *engine) {
    return engine->voices ? NULL : engine_start(engine);
}

/* NULL if the engine does not start, which is reported when it is asked for by name. */
static const cJSON *first_entry(VoiceEngine *engine) {
    free(learn_voices(engine));
    return engine->voices ? engine->voices->child : NULL;
}

static Voice find_listed(VoiceEngine *engine, Token name) {
    for (const cJSON *entry = first_entry(engine); entry; entry = entry->next) {
        Voice voice = voice_of(engine, entry);
        if (token_is(name, voice.name) && !is_any(voice.name)) {
            return voice;
        }
    }
    return (Voice){0};
}

/* ---- Voices by language ---- */

static bool ends_subtag(char letter) {
    return letter == '\0' || letter == '-' || letter == '_';
}

/* How many subtags two language tags begin with in common. */
static int shared_subtags(const char *a, const char *b) {
    for (int count = 0;; a++, b++) {
        if (ends_subtag(*a) && ends_subtag(*b)) {
            count++;
            if (!*a || !*b) {
                return count;
            }
        } else if (small_letter(*a) != small_letter(*b)) {
            return count;
        }
    }
}

typedef struct {
    Voice voice;
    int shared;    /* subtags; 0 if it does not speak the language */
    bool is_whole; /* its tag has no others */
} Match;

/* Every voice matches when `lang` is NULL. */
static Match match_of(Voice voice, const char *lang) {
    Match best = {.voice = voice};
    for (const cJSON *entry = voice.tags; entry; entry = entry->next) {
        const char *tag = entry->valuestring;
        int shared = !lang || is_any(tag) ? 1 : shared_subtags(tag, lang);
        bool is_whole = !lang || shared == shared_subtags(tag, tag);
        if (shared > best.shared || (shared == best.shared && is_whole)) {
            best = (Match){voice, shared, is_whole};
        }
    }
    return best;
}

static Match best_of_engine(VoiceEngine *engine, const char *lang) {
    Match best = {0};
    for (const cJSON *entry = first_entry(engine); entry; entry = entry->next) {
        Match match = match_of(voice_of(engine, entry), lang);
        bool is_better = match.shared > best.shared ||
                         (match.shared == best.shared && match.is_whole && !best.is_whole);
        best = is_better && !is_any(match.voice.name) ? match : best;
    }
    return best;
}

/* ---- Voices as a flag or a speech names them ---- */

/* The voice with that name or language, or else any name if the engine takes any. `name` is
 * borrowed. */
static Voice find_voice(VoiceEngine *engine, const char *name) {
    Voice voice = find_listed(engine, token_of(name));
    Match by_language = best_of_engine(engine, name);
    if (!voice.tags && by_language.shared > 0 && !is_any(by_language.voice.tags->valuestring)) {
        voice = by_language.voice;
    }
    for (const cJSON *entry = first_entry(engine); entry && !voice.tags; entry = entry->next) {
        if (is_any(voice_of(engine, entry).name) && strlen(name) <= MAX_VOICE_NAME_BYTES) {
            voice = (Voice){engine, name, voice_of(engine, entry).tags};
        }
    }
    return voice;
}

/* `only` may be NULL, for all engines. */
static char *explain_unknown_voice(const Voices *voices, const VoiceEngine *only,
                                   const char *name) {
    Nearest nearest = {.token = token_of(name)};
    const VoiceEngine *owner = NULL;
    ARRAY_FOREACH(engine, voices->engines) {
        const char *before = nearest.name;
        const cJSON *entry = !only || only == *engine ? first_entry(*engine) : NULL;
        for (; entry; entry = entry->next) {
            const char *listed = voice_of(*engine, entry).name;
            if (!is_any(listed)) {
                nearest_offer(&nearest, listed);
            }
        }
        if (!only) {
            nearest_offer(&nearest, (*engine)->name);
        }
        owner = nearest.name != before ? *engine : owner;
    }
    assert(owner);
    bool is_engine = nearest.name == owner->name;
    return memory_format("%s has no voice \"%s\"; the nearest is \"%s%s%s\"",
                         only ? only->name : "bmld", excerpt(name).text, owner->name,
                         is_engine ? "" : ":", is_engine ? "" : nearest.name);
}

static char *voice_of_flag(const Voices *voices, const VoiceFlag *flag, Voice *voice) {
    char *error = learn_voices(flag->engine);
    if (error) {
        return error;
    }
    *voice = *flag->name ? find_voice(flag->engine, flag->name)
                         : voice_of(flag->engine, flag->engine->voices->child);
    *voice = voice->tags ? *voice : find_listed(flag->engine, path_stem(flag->name));
    return voice->tags ? NULL : explain_unknown_voice(voices, flag->engine, flag->name);
}

static char *explain_unknown_engine(const Voices *voices, Token name) {
    const char *shipped = voices_shipped_name(name);
    if (shipped) {
        return memory_format("the engine %s is not enabled; start bmld with --voice %s", shipped,
                             shipped);
    }
    Nearest nearest = {.token = name};
    ARRAY_FOREACH(engine, voices->engines) {
        nearest_offer(&nearest, (*engine)->name);
    }
    char *text = memory_checked(strndup(name.text, name.length));
    char *error = memory_format("there is no engine \"%s\"; the nearest is \"%s\"",
                                excerpt(text).text, nearest.name);
    free(text);
    return error;
}

/* Reads ENGINE, ENGINE:NAME or NAME. For the first it sets only the engine. */
static char *read_voice(const Voices *voices, const char *text, Voice *voice) {
    const char *colon = strchr(text, ':');
    Token prefix = colon ? (Token){text, (size_t)(colon - text)} : token_of(text);
    VoiceEngine *engine = voices_find_engine(voices, prefix);
    if (engine) {
        char *error = learn_voices(engine);
        if (error || !colon || !colon[1]) {
            *voice = (Voice){.engine = engine};
            return error;
        }
        *voice = find_voice(engine, colon + 1);
        return voice->tags ? NULL : explain_unknown_voice(voices, engine, colon + 1);
    }
    if (colon || voices_shipped_name(prefix)) {
        return explain_unknown_engine(voices, prefix);
    }
    for (size_t i = 0; i < voices->engines.count && !voice->tags; i++) {
        *voice = find_listed(voices->engines.items[i], prefix);
    }
    return voice->tags ? NULL : explain_unknown_voice(voices, NULL, text);
}

/* ---- The choice ---- */

/* The flags' voices come first: the earliest, unless a later one also has the right region. `only`
 * may be NULL, for all engines. Engines are started only while one might do better. */
static char *find_best(const Voices *voices, const VoiceEngine *only, const char *lang,
                       Match *best) {
    int most = lang ? shared_subtags(lang, lang) : 1;
    ARRAY_FOREACH(flag, voices->flags) {
        if (best->shared < most && (!only || only == flag->engine)) {
            Voice voice;
            char *error = voice_of_flag(voices, flag, &voice);
            if (error) {
                return error;
            }
            Match match = match_of(voice, lang);
            if (lang && !*flag->name && best_of_engine(flag->engine, lang).shared > match.shared) {
                match = match.shared > 0 ? best_of_engine(flag->engine, lang) : match;
            }
            *best = match.shared > best->shared ? match : *best;
        }
    }
    ARRAY_FOREACH(engine, voices->engines) {
        if (best->shared == 0 && (!only || only == *engine)) {
            *best = best_of_engine(*engine, lang);
        }
    }
    return NULL;
}

static char *explain_unknown_language(const Voices *voices, const char *lang) {
    Nearest nearest = {.token = token_of(lang)};
    ARRAY_FOREACH(engine, voices->engines) {
        char *error = learn_voices(*engine);
        if (error) {
            return error;
        }
        for (const cJSON *entry = first_entry(*engine); entry; entry = entry->next) {
            for (const cJSON *tag = voice_of(*engine, entry).tags; tag; tag = tag->next) {
                nearest_offer(&nearest, tag->valuestring);
            }
        }
    }
    return memory_format("no voice speaks \"%s\"; the nearest language tag is \"%s\"",
                         excerpt(lang).text, nearest.name);
}

char *voices_choose(Voices *voices, const char *voice, const char *lang, ChosenVoice *chosen) {
    if (voices->error) {
        return memory_copy_text(voices->error);
    }
    lang = lang && *lang ? lang : NULL;
    Voice named = {0};
    char *error = voice && *voice ? read_voice(voices, voice, &named) : NULL;
    Match best = match_of(named, lang);
    error = error || named.tags ? error : find_best(voices, named.engine, lang, &best);
    if (error) {
        return error;
    }
    if (best.shared > 0) {
        *chosen = (ChosenVoice){best.voice.engine, best.voice.name,
                                lang ? lang : best.voice.tags->valuestring};
        return NULL;
    }
    assert(lang);
    if (named.tags) {
        return memory_format("the voice %s:%s speaks %s, not \"%s\"", named.engine->name,
                             named.name, named.tags->valuestring, excerpt(lang).text);
    }
    return named.engine ? memory_format("no voice of %s speaks \"%s\"", named.engine->name,
                                        excerpt(lang).text)
                        : explain_unknown_language(voices, lang);
}

/* ---- The list ---- */

static void list_once(cJSON *list, cJSON *seen, Voice voice) {
    char *name = memory_format("%s:%s", voice.engine->name, voice.name);
    if (!cJSON_GetObjectItemCaseSensitive(seen, name)) {
        cJSON_AddNullToObject(seen, name);
        cJSON *entry = cJSON_CreateObject();
        cJSON_AddStringToObject(entry, "name", name);
        cJSON_AddStringToObject(entry, "lang", voice.tags->valuestring);
        cJSON_AddItemToArray(list, entry);
    }
    free(name);
}

cJSON *voices_list(Voices *voices, char **error) {
    cJSON *list = memory_checked(cJSON_CreateArray());
    cJSON *seen = memory_checked(cJSON_CreateObject());
    *error = memory_copy_text(voices->error);
    for (size_t i = 0; i < voices->flags.count && !*error; i++) {
        Voice voice;
        *error = voice_of_flag(voices, &voices->flags.items[i], &voice);
        if (!*error) {
            list_once(list, seen, voice);
        }
    }
    for (size_t i = 0; i < voices->engines.count && !*error; i++) {
        VoiceEngine *engine = voices->engines.items[i];
        for (const cJSON *entry = first_entry(engine); entry; entry = entry->next) {
            list_once(list, seen, voice_of(engine, entry));
        }
        if (i >= voices->flagged_count) {
            engine_stop(engine);
        }
    }
    cJSON_Delete(seen);
    if (*error) {
        cJSON_Delete(list);
        return NULL;
    }
    return list;
}
