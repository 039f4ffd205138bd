/* The `settings` and `outline` messages, which tell subscribers what others do to a character. */
#pragma once

#include "server/engine/subscribers.h"

/* One character's. Its owner sets the first five members, and frees `sent`. */
typedef struct {
    const Subscribers *subscribers;
    const BmlCharacter *character;
    const AvatarEntry *avatar, *initial_avatar;
    BmlTime created; /* a Unix time, or 0 */

    /* As the subscribers last had them. `sent` is NULL while none wants settings. */
    char *sent;
    const AvatarEntry *sent_avatar;
} Updates;

/* Sends a client that has just subscribed the present settings and outlines, if it wants them. */
void updates_begin(Updates *updates, Client *client);

/* Sends the settings to those who want them, if they differ from the last that were sent. */
void updates_send_settings(Updates *updates);

/* Sends the outline of the block of the latest receipt or notice to those who want it. */
void updates_send_outline(const Updates *updates);
