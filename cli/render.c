/* `bmld render`: the daemon's own actor, on a clock that jumps from deadline to deadline. */
#include "cli/belongings.h"
#include "cli/commands.h"
#include "cli/input.h"
#include "cli/wav.h"
#include "server/stage/actor.h"

#include <errno.h>
#include <string.h>

typedef struct {
    Client client; /* first, so that a Client leads back to its Printer */
    FILE *out;
    size_t frames;
    BmlTime end; /* of what has been played */
    Soundtrack soundtrack;
} Printer;

static void print_packet(Client *client, Packet *packet, Delivery delivery) {
    Printer *printer = (Printer *)client;
    printer->frames += delivery == DELIVER_FRAME;
    fwrite(packet_text(packet), 1, packet->length, printer->out);
    fputc('\n', printer->out);
}

static void keep_sound(Client *client, const BmlSound *sound) {
    soundtrack_add(&((Printer *)client)->soundtrack, sound);
}

static bool deliver(Actor *actor, Printer *printer, const Input *input, const Arrival *arrival) {
    if (arrival->kind == RECORDED_RECLAIMED) {
        actor_renew(actor, NULL, NULL, arrival->arrival);
    } else if (arrival->kind == RECORDED_STOPPED) {
        actor_stop(actor, arrival->arrival);
    } else if (arrival->kind >= RECORDED_VOICED) {
        actor_voice(actor, arrival->message, arrival->arrival);
    } else if (!actor_receive(actor, &printer->client, arrival->message, arrival->arrival)) {
        input_print_issues(stderr, input, arrival);
        return false;
    }
    return true;
}

/* A recording may end days after its last message, and that is no reason to go on. */
static size_t count_to_last_message(const Input *input) {
    size_t count = input->arrivals.count;
    while (count > 0 && !input->arrivals.items[count - 1].message) {
        count--;
    }
    return count;
}

/* Returns false if any message got an error. */
static bool play(Actor *actor, Printer *printer, const Input *input, BmlTime end) {
    size_t needed = count_to_last_message(input);
    size_t next = 0;
    bool clean = true;
    while (!ferror(printer->out)) {
        BmlTime time = earlier(actor_next_deadline(actor), end);
        if (next < input->arrivals.count && input->arrivals.items[next].arrival <= time) {
            clean = deliver(actor, printer, input, &input->arrivals.items[next++]) && clean;
            continue;
        }
        if (time == BML_NEVER) {
            break; /* the file has unsubscribed, and nothing is left to report */
        }
        size_t frames = printer->frames;
        actor_advance(actor, time);
        printer->end = time;
        bool shows_rest = printer->frames > frames && bml_character_is_settled(actor->character);
        if (end == BML_NEVER ? next >= needed && shows_rest : time == end) {
            break;
        }
    }
    return clean && !actor->has_failed;
}

/* The subscription goes before the messages of its instant. */
static void add_subscription(Input *input, const char *face, BmlTime time) {
    BmlMessage *message = memory_allocate(sizeof *message);
    *message = (BmlMessage){MESSAGE_SUBSCRIBE, .face = memory_copy_text(face)};
    ARRAY_PUSH(input->arrivals, (Arrival){RECORDED_MESSAGE, message, .arrival = time});
    input_sort(input);
}

static bool write_wav(const Options *options, const Printer *printer) {
    FILE *out = fopen(options->wav, "wb");
    bool written = out && soundtrack_write(&printer->soundtrack, options->from, printer->end, out);
    if (!out || fclose(out) != 0 || !written) {
        fprintf(stderr, "bmld: cannot write %s: %s\n", options->wav, strerror(errno));
        return false;
    }
    return true;
}

/* There is nobody here to protect from anyone, so only a message's own limits apply. */
static bool render(const Options *options, const Belongings *belongings, Input *input, FILE *out) {
    const Wardrobe *wardrobe = &belongings->wardrobe;
    Steward steward = {.limits = limits_highest()};
    Printer printer = {{print_packet, .is_file = true, .hear = options->wav ? keep_sound : NULL},
                       .out = out};
    Stage stage;
    Actor actor;
    stage_init(&stage, wardrobe, &belongings->gestures, &belongings->setup, &steward);
    actor_init(&actor, &stage, options->character);
    audience_join(&actor.audience, &printer.client);
    add_subscription(input, options->faces.count > 0 ? wardrobe->guises.items->name : NULL,
                     options->from);
    bool clean =
        play(&actor, &printer, input,
             options->duration == BML_NEVER ? BML_NEVER : options->from + options->duration);
    actor_clear(&actor);
    stage_clear(&stage);
    clean = (!options->wav || write_wav(options, &printer)) && clean;
    soundtrack_clear(&printer.soundtrack);
    return clean;
}

static bool render_to_file(const Options *options, const Belongings *belongings, Input *input) {
    FILE *out = options->output ? fopen(options->output, "w") : stdout;
    bool clean = out && render(options, belongings, input, out);
    bool written = out && !ferror(out);
    if (!out || fclose(out) != 0 || !written) {
        fprintf(stderr, "bmld: cannot write %s: %s\n",
                options->output ? options->output : "standard output", strerror(errno));
        clean = false;
    }
    return clean;
}

int command_render(const Options *options) {
    Input input;
    Belongings belongings = {0};
    bool clean = input_open(&input, options->operands[0]) &&
                 belongings_load(options, input.is_recording ? &input.setup : NULL, &belongings) &&
                 input_read(&input, &belongings.language, options->character) &&
                 render_to_file(options, &belongings, &input);
    input_clear(&input);
    belongings_clear(&belongings);
    return clean ? EXIT_SUCCESS : EXIT_FAILURE;
}
