/* The `settings` and `outline` messages, which keep a subscriber's picture of a character current.
 */
#pragma once

#include "server/engine/instance.h"

/* Sends a client that has just subscribed the present settings and outlines, if it wants them. */
void updates_begin(Instance *instance, Client *client);

/* Sends the settings to those who want them, if they differ from the last that were sent. */
void updates_send_settings(Instance *instance);

/* Sends the outline of the block of the latest receipt or notice to those who want it. */
void updates_send_outline(const Instance *instance);
