/* `bmld render`: the daemon's own actor, on a clock that jumps from deadline to deadline. */
#include "cli/belongings.h"
#include "cli/commands.h"
#include "cli/input.h"
#include "server/actor.h"

#include <errno.h>
#include <string.h>

typedef struct {
    Client client; /* first, so that a Client leads back to its Printer */
    FILE *out;
    size_t frames;
} Printer;

static void print_packet(Client *client, Packet *packet, Delivery delivery) {
    Printer *printer = (Printer *)client;
    printer->frames += delivery == DELIVER_FRAME;
    fwrite(packet_text(packet), 1, packet->length, printer->out);
    fputc('\n', printer->out);
}

/* By time, and then as they stand in the file. */
static int compare_arrivals(const void *first, const void *second) {
    const Arrival *a = first;
    const Arrival *b = second;
    return a->arrival != b->arrival ? COMPARE(a->arrival, b->arrival) : COMPARE(a->order, b->order);
}

static bool deliver(Actor *actor, Printer *printer, const Input *input, const Arrival *arrival) {
    bool done = actor_receive(actor, &printer->client, arrival->message, arrival->arrival);
    if (!done) {
        input_print_issues(stderr, input, arrival);
    }
    return done;
}

/* Returns false if any message got an error. */
static bool play(Actor *actor, Printer *printer, const Input *input, BmlTime duration) {
    const Arrival *next = input->arrivals.items;
    const Arrival *last = next + input->arrivals.count - 1;
    bool clean = true;
    while (!ferror(printer->out)) {
        BmlTime time = earlier(actor_next_deadline(actor), duration);
        if (next <= last && next->arrival <= time) {
            clean = deliver(actor, printer, input, next++) && clean;
            continue;
        }
        if (time == BML_NEVER) {
            break; /* the file has unsubscribed, and nothing is left to report */
        }
        size_t frames = printer->frames;
        actor_advance(actor, time);
        bool shows_rest = printer->frames > frames && bml_character_is_settled(actor->character);
        if (duration == BML_NEVER ? next > last && shows_rest : time == duration) {
            break;
        }
    }
    return clean;
}

static bool render(const Options *options, const Wardrobe *wardrobe, Input *input, FILE *out) {
    Stage stage = {wardrobe, .fps = options->server.fps};
    Actor actor;
    Printer printer = {.client.deliver = print_packet, .out = out};
    actor_init(&actor, &stage, DEFAULT_CHARACTER, options->server.character);
    actor_join(&actor, &printer.client);
    char *face = options->faces.count > 0 ? wardrobe->masks.items->name : NULL;
    actor_receive(&actor, &printer.client, &(BmlMessage){MESSAGE_SUBSCRIBE, .face = face}, 0);
    qsort(input->arrivals.items, input->arrivals.count, sizeof(Arrival), compare_arrivals);
    bool clean = play(&actor, &printer, input, options->duration);
    actor_clear(&actor);
    free(stage.actors.items);
    return clean;
}

static bool render_file(const Options *options, const Belongings *belongings) {
    Input input;
    if (!input_read(&belongings->dialect, options->operands[0], &input)) {
        return false;
    }
    FILE *out = options->output ? fopen(options->output, "w") : stdout;
    bool clean = out && render(options, &belongings->wardrobe, &input, out);
    bool written = out && !ferror(out);
    if (!out || fclose(out) != 0 || !written) {
        fprintf(stderr, "bmld: cannot write %s: %s\n",
                options->output ? options->output : "standard output", strerror(errno));
        clean = false;
    }
    input_clear(&input);
    return clean;
}

int command_render(const Options *options) {
    Belongings belongings;
    bool clean = belongings_load(options, &belongings) && render_file(options, &belongings);
    belongings_clear(&belongings);
    return clean ? EXIT_SUCCESS : EXIT_FAILURE;
}
